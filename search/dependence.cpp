#include "search/dependence.hpp"

namespace plait::search {

namespace {

std::span<const SharedVariable> guards_of(const Code& code, const Instruction& instruction) {
    return code.blocks[instruction.step].guards.of(code.guards);
}

}  // namespace

Dependence::Dependence(const Program& program) : program_(program), uses_(program.initial.size()) {
    for (ClassId class_id = 0; class_id < program.classes.size(); ++class_id) {
        const Code& code = program.classes[class_id].code;
        const std::vector<Instruction>& instructions = code.instructions;
        known_.emplace_back(2 * instructions.size());
        // An unlock is no use: whoever waits for it knows who holds the mutex.
        for (const Instruction& instruction : instructions) {
            switch (instruction.opcode) {
                case Opcode::load: add_use(class_id, instruction, false); break;
                case Opcode::touch: add_use(class_id, instruction, instruction.amount != 0); break;
                case Opcode::pick:
                    add_use(class_id, instruction, code.weak_steps[instruction.amount].may_write);
                    break;
                case Opcode::store:
                case Opcode::issue:
                case Opcode::lock:
                case Opcode::arrive: add_use(class_id, instruction, true); break;
                default: break;
            }
        }
    }
}

void Dependence::add_use(ClassId class_id, const Instruction& instruction, bool writes) {
    const std::span<const SharedVariable> guards =
        guards_of(program_.classes[class_id].code, instruction);
    std::vector<Uses>& all = uses_[instruction.target];
    for (auto uses = all.rbegin(); uses != all.rend() && uses->class_id == class_id; ++uses) {
        if (uses->writes == writes && std::ranges::equal(uses->guards, guards)) {
            uses->steps.push_back(instruction.step);
            return;
        }
    }
    all.push_back({class_id, writes, guards, {instruction.step}});
}

/// A state does not say which member of a class is where, so the order must hold for them all.
bool Dependence::always_precedes(ClassId class_id, StepId step, ClassId other, StepId later) const {
    constexpr std::size_t most_pairs = 20'000;
    // A swap keeps the code, but not the static order. The main thread is never swapped.
    if (program_.swaps_ids && class_id != 0 && other != 0) {
        return false;
    }
    const Problem& problem = program_.problem;
    const std::vector<ThreadId>& firsts = program_.classes[class_id].members;
    const std::vector<ThreadId>& seconds = program_.classes[other].members;
    if (firsts.size() * seconds.size() > most_pairs) {
        return false;
    }
    for (const ThreadId first : firsts) {
        for (const ThreadId second : seconds) {
            if (first != second && !problem.order->precedes(problem[{first, step}].node,
                                                            problem[{second, later}].node)) {
                return false;
            }
        }
    }
    return true;
}

const std::vector<Prefix>& Dependence::remember(std::optional<std::vector<Prefix>>& known,
                                                std::vector<Prefix> conflicts) {
    bytes_ += conflicts.capacity() * sizeof(Prefix);
    return known.emplace(std::move(conflicts));
}

std::vector<Prefix> Dependence::find(ClassId class_id, SharedAccess access) const {
    const Code& code = program_.classes[class_id].code;
    const Instruction& instruction = code.instructions[access.instruction];
    std::vector<Prefix> conflicts;
    const auto add = [&](ClassId other, StepId last) {
        const std::vector<Prefix>& creators = program_.classes[other].creators;
        conflicts.push_back({other, last});
        conflicts.insert(conflicts.end(), creators.begin(), creators.end());
    };
    if (instruction.opcode == Opcode::await) {
        add(program_.class_of[instruction.target], none);
        return conflicts;
    }
    const std::span<const SharedVariable> guards = guards_of(code, instruction);
    for (const Uses& uses : uses_[instruction.target]) {
        // Under a common mutex, the other thread either waits for this thread or is met at the
        // lock.
        if ((!uses.writes && !access.writes) ||
            std::ranges::find_first_of(guards, uses.guards) != guards.end() ||
            (uses.class_id == class_id && program_.classes[class_id].members.size() == 1)) {
            continue;
        }
        const auto ordered = std::ranges::partition_point(uses.steps, [&](StepId step) {
            return !always_precedes(class_id, instruction.step, uses.class_id, step);
        });
        if (ordered != uses.steps.begin()) {
            add(uses.class_id, *(ordered - 1));
        }
    }
    merge_prefixes(conflicts);
    return conflicts;
}

StepId find_quiet_start(const Program& program) {
    StepId quiet = program.classes[0].creates_until;
    Dependence dependence(program);
    for (ClassId class_id = 1; class_id < program.classes.size(); ++class_id) {
        const std::vector<Instruction>& instructions = program.classes[class_id].code.instructions;
        for (std::uint32_t index = 0; index < instructions.size(); ++index) {
            const Opcode opcode = instructions[index].opcode;
            if (group_of(opcode) != OpcodeGroup::shared ||
                is_one_of(opcode,
                          {Opcode::unlock, Opcode::arrive, Opcode::reset, Opcode::forget})) {
                continue;
            }
            const bool writes =
                opcode == Opcode::touch ? instructions[index].amount != 0 : changes_target(opcode);
            for (const Prefix& conflict : dependence.of(class_id, {index, writes})) {
                quiet = conflict.class_id == 0 ? std::max(quiet, conflict.last + 1) : quiet;
            }
        }
    }
    return quiet;
}

}  // namespace plait::search
