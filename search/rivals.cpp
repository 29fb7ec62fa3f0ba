#include "search/rivals.hpp"

namespace plait::search {

namespace {

std::span<const Place> guards_of(const Code& code, const Instruction& instruction) {
    return code.blocks[instruction.step].guards.of(code.guards);
}

}  // namespace

Rivals::Rivals(const Program& program) : program_(program), uses_(program.initial.size()) {
    for (RoleId role = 0; role < program.roles.size(); ++role) {
        const std::vector<Instruction>& instructions = program.roles[role].code.instructions;
        known_.emplace_back(2 * instructions.size());
        // An unlock is no use: whoever waits for it knows who holds the mutex.
        for (const Instruction& instruction : instructions) {
            switch (instruction.opcode) {
                case Opcode::load: add_use(role, instruction, false); break;
                case Opcode::touch: add_use(role, instruction, instruction.amount != 0); break;
                case Opcode::store:
                case Opcode::issue:
                case Opcode::lock:
                case Opcode::arrive: add_use(role, instruction, true); break;
                default: break;
            }
        }
    }
}

void Rivals::add_use(RoleId role, const Instruction& instruction, bool writes) {
    const std::span<const Place> guards = guards_of(program_.roles[role].code, instruction);
    std::vector<Uses>& all = uses_[instruction.target];
    for (auto uses = all.rbegin(); uses != all.rend() && uses->role == role; ++uses) {
        if (uses->writes == writes && std::ranges::equal(uses->guards, guards)) {
            uses->steps.push_back(instruction.step);
            return;
        }
    }
    all.push_back({role, writes, guards, {instruction.step}});
}

/// A state does not say which member of a role is where, so the order must hold for them all.
bool Rivals::always_precedes(RoleId role, StepId step, RoleId other, StepId later) const {
    constexpr std::size_t most_pairs = 20'000;
    // A swap keeps the code, but not the static order. The main thread is never swapped.
    if (program_.swaps_ids && role != 0 && other != 0) {
        return false;
    }
    const Problem& problem = program_.problem;
    const std::vector<ThreadId>& firsts = program_.roles[role].members;
    const std::vector<ThreadId>& seconds = program_.roles[other].members;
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

const std::vector<Reach>& Rivals::remember(std::optional<std::vector<Reach>>& known,
                                           std::vector<Reach> rivals) {
    bytes_ += rivals.capacity() * sizeof(Reach);
    return known.emplace(std::move(rivals));
}

std::vector<Reach> Rivals::find(RoleId role, Contact contact) const {
    const Code& code = program_.roles[role].code;
    const Instruction& instruction = code.instructions[contact.instruction];
    std::vector<Reach> rivals;
    const auto add = [&](RoleId rival, StepId last) {
        const std::vector<Reach>& creators = program_.roles[rival].creators;
        rivals.push_back({rival, last});
        rivals.insert(rivals.end(), creators.begin(), creators.end());
    };
    if (instruction.opcode == Opcode::await) {
        add(program_.role_of[instruction.target], none);
        return rivals;
    }
    const std::span<const Place> guards = guards_of(code, instruction);
    for (const Uses& uses : uses_[instruction.target]) {
        // Under a common mutex, the rival either waits for this thread or is met at the lock.
        if ((!uses.writes && !contact.writes) ||
            std::ranges::find_first_of(guards, uses.guards) != guards.end() ||
            (uses.role == role && program_.roles[role].members.size() == 1)) {
            continue;
        }
        const auto ordered = std::ranges::partition_point(uses.steps, [&](StepId step) {
            return !always_precedes(role, instruction.step, uses.role, step);
        });
        if (ordered != uses.steps.begin()) {
            add(uses.role, *(ordered - 1));
        }
    }
    merge_reaches(rivals);
    return rivals;
}

}  // namespace plait::search
