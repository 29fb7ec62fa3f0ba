// What each instruction does, within the transition that the machine is trying.

#include <stdexcept>

#include "search/machine/machine.hpp"
#include "search/weak/rules.hpp"

namespace plait::search {

namespace {

Word truncate(Word value, unsigned width) {
    return value & ~Word{0} >> (64 - width);
}

}  // namespace

bool Machine::spend(Spent what) {
    const bool limited = what != spent_selection || program_.reductions.one_selection;
    if (is_spinning_ || (limited && (spent_ & what) != 0) || decisions_.decide(2) == 0) {
        return false;
    }
    spent_ |= what;
    return true;
}

/// If an access happens after the selected one and conflicts with all that this does, then whatever
/// later races with the selected one races with it too. The search selects it on another path.
bool Machine::supersedes_selection(StepId step) const {
    const Register immunity = program_.classes[class_id_].immunity;
    const std::span<const SharedVariable> marks = code_->blocks[step].marks.of(code_->marks);
    return follows_selection_ && immunity != 0 && registers_[immunity] != 0 &&
           std::ranges::count_if(marks, [&](SharedVariable mark) { return memory_[mark] != 0; }) ==
               memory_.set_marks();
}

void Machine::write(SharedVariable variable, Word value, StepId step) {
    first_effect_ = std::min(first_effect_, step);
    memory_.write(variable, value);
}

Word Machine::read(SharedVariable variable) const {
    for (std::size_t end = buffer_.size(); end != 0; end -= 2) {
        if (code_->instructions[buffer_[end - 2]].target == variable) {
            return buffer_[end - 1];
        }
    }
    return memory_[variable];
}

void Machine::issue(std::uint32_t index, Word value) {
    const StepId step = code_->instructions[index].step;
    // A rolled loop that never drains can fill the buffer without end.
    if (!is_spinning_ && !program_.classes[class_id_].repeats.empty()) {
        for (std::size_t entry = 0; entry < inherited_; entry += 2) {
            if (code_->instructions[buffer_[entry]].step == step) {
                throw RelaxationFailed{};
            }
        }
    }
    first_effect_ = std::min(first_effect_, step);
    buffer_.insert(buffer_.end(), {index, value});
}

void Machine::create(ThreadId thread) {
    const ClassId id = program_.class_of[thread];
    const ThreadClass& thread_class = program_.classes[id];
    const Status status = thread_class.code.blocks.empty()                  ? Status::stopped
                          : thread_class.only_reads && !spend(spent_reader) ? Status::ended
                                                                            : Status::running;
    std::vector<Word>& file = files_[id];
    for (const Register each : locals_.kept(id, 0, status)) {
        file[each] = thread_class.code.initial[each];
    }
    for (const auto& [target, value] : gifts_) {
        file[target] = value;
    }
    gifts_.clear();
    if (program_.problem.is_weak()) {
        Rules(history()).create();
    }
    births_.emplace_back(
        thread, locals_.intern(id, 0, status, file, {}, unpacked_knowledge(1 + births_.size())));
}

/// The members of a class are joined together, and all that joins take is whether a thread happens
/// after the selected access. So it does not matter which join takes from which member.
Word Machine::result_of(const Instruction& take) const {
    const ClassId id = program_.class_of[take.target];
    const ThreadClass& thread_class = program_.classes[id];
    auto rank =
        std::ranges::lower_bound(thread_class.members, take.target) - thread_class.members.begin();
    for (const Group& group : state_.groups) {
        rank -= locals_[group.local].class_id == id ? group.count : 0;
        if (rank < 0) {
            const auto result = std::ranges::find(thread_class.results, take.amount);
            return result == thread_class.results.end()
                       ? 0
                       : locals_.registers(group.local)[result - thread_class.results.begin()];
        }
    }
    throw std::logic_error("the search joins a thread that has not ended");
}

Word Machine::evaluate(const Instruction& instruction) {
    Values& values = program_.values;
    const unsigned width = instruction.operand_width;
    Bits value = values.decode(registers_[instruction.from[0]], width);
    if (instruction.amount != 0 &&
        !stays_in_range(instruction, {value, values.decode(registers_[instruction.from[1]], width)},
                        program_.clock_checks[instruction.amount - 1])) {
        throw ClockMatters{};
    }
    if (instruction.op == Operator::sign_extend) {
        value = static_cast<Bits>(runtime::as_signed(value, width));
    } else if (instruction.op != Operator::resize) {
        value = runtime::evaluate(instruction.op, width, value,
                                  values.decode(registers_[instruction.from[1]], width));
    }
    const Word result =
        values.encode(value & runtime::low_bits(instruction.width), instruction.width);
    if (program_.swaps_ids && class_id_ != 0 &&
        !program_.address_ranges.commutes(instruction.op, registers_[instruction.from[0]],
                                          registers_[instruction.from[1]], result)) {
        throw RelaxationFailed{};
    }
    return result;
}

/// False if the thread is blocked.
bool Machine::execute(Range instructions) {
    Word* const registers = registers_;
    const Instruction* const all = code_->instructions.data();
    for (std::uint32_t index = instructions.first; index != instructions.end; ++index) {
        const Instruction& instruction = all[index];
        const Word left = registers[instruction.from[0]];
        const Word right = registers[instruction.from[1]];
        Word& result = registers[instruction.to];
        switch (instruction.opcode) {
            case Opcode::copy: result = left; break;
            case Opcode::select: result = left != 0 ? right : registers[instruction.from[2]]; break;
            case Opcode::equal: result = left == right; break;
            case Opcode::add: result = truncate(left + right, instruction.width); break;
            case Opcode::bit_and: result = left & right; break;
            case Opcode::bit_or: result = left | right; break;
            case Opcode::bit_xor: result = left ^ right; break;
            case Opcode::unsigned_less: result = left < right; break;
            case Opcode::truncate: result = truncate(left, instruction.width); break;
            case Opcode::evaluate: result = evaluate(instruction); break;
            case Opcode::load:
                first_effect_ = std::min(first_effect_, instruction.step);
                accesses_.push_back({index, false});
                result = read(instruction.target);
                break;
            case Opcode::store:
                if (right != 0) {
                    accesses_.push_back({index, true});
                    write(instruction.target, left, instruction.step);
                } else if (is_ahead() && program_.problem.cells[instruction.target].is_carrier()) {
                    // It may write once an access is selected.
                    accesses_.push_back({index, true});
                }
                break;
            default:
                if (!execute_shared(instruction, index)) {
                    return false;
                }
        }
    }
    work_ += 1 + instructions.end - instructions.first;
    return true;
}

/// Unlocks, arrivals and the waits that they end are no shared accesses: no other thread can undo
/// them, and they keep none from anything.
bool Machine::execute_shared(const Instruction& instruction, std::uint32_t index) {
    const SharedVariable variable = instruction.target;
    const Word value = registers_[instruction.from[0]];
    switch (instruction.opcode) {
        case Opcode::issue:
            if (registers_[instruction.from[1]] != 0) {
                issue(index, value);
            }
            return true;
        case Opcode::lock:
            if (is_ahead() ? frozen_.holds_for_class && memory_[variable] == frozen_.class_id + 1 &&
                                 !memory_.is_written(variable)
                           : memory_[variable] != 0) {
                waits_for_ = static_cast<ClassId>(memory_[variable] - 1);
                return false;
            }
            accesses_.push_back({index, true});
            write(variable, program_.in_sets ? 1 : class_id_ + 1, instruction.step);
            return true;
        case Opcode::unlock: write(variable, 0, instruction.step); return true;
        case Opcode::arrive: write(variable, memory_[variable] + 1, instruction.step); return true;
        case Opcode::reset: write(variable, value, instruction.step); return true;
        case Opcode::forget:
            if (!is_ahead()) {
                write(variable, value, instruction.step);
            }
            return true;
        case Opcode::touch: accesses_.push_back({index, instruction.amount != 0}); return true;
        case Opcode::learn:
        case Opcode::teach:
        case Opcode::lose:
        case Opcode::mark:
        case Opcode::check:
        case Opcode::recall:
            if (value != 0) {
                clock_actions_.push_back(index);
            }
            return true;
        case Opcode::pick: pick(instruction, index); return true;
        case Opcode::weak: return take_weak_step(instruction, index);
        case Opcode::require: return value != 0;
        case Opcode::drain:
            for (std::size_t entry = 0; is_spinning_ && entry < buffer_.size(); entry += 2) {
                write(code_->instructions[buffer_[entry]].target, buffer_[entry + 1], 0);
            }
            if (is_spinning_) {
                buffer_.clear();
            }
            waits_for_ = buffer_.empty() ? waits_for_ : class_id_;
            return buffer_.empty();
        default: return execute_rare(instruction, index);
    }
}

bool Machine::execute_rare(const Instruction& instruction, std::uint32_t index) {
    Word& result = registers_[instruction.to];
    const auto wait_unless = [&](bool is_ready) {
        if (!is_ready) {
            accesses_.push_back({index, false});
        }
        return is_ready;
    };
    switch (instruction.opcode) {
        case Opcode::leave:
            return wait_unless(is_ahead() || memory_[instruction.target] == instruction.amount);
        case Opcode::await: {
            const ClassId class_id = program_.class_of[instruction.target];
            clock_actions_.push_back(index);
            return wait_unless(is_ahead()
                                   ? class_id != frozen_.class_id
                                   : ended_[class_id] == program_.classes[class_id].members.size());
        }
        case Opcode::take: result = is_ahead() ? 0 : result_of(instruction); return true;
        case Opcode::give:
            gifts_.emplace_back(instruction.amount, registers_[instruction.from[0]]);
            return true;
        case Opcode::create:
            first_effect_ = std::min(first_effect_, instruction.step);
            clock_actions_.push_back(index);
            create(instruction.target);
            return true;
        case Opcode::choose_selection:
            if (supersedes_selection(instruction.step)) {
                return false;
            }
            result = instruction.amount > 1 && spend(spent_selection);
            break;
        default:
            if (instruction.amount == encoder::any_value) {
                throw TooLarge{};
            }
            guesses_ |= instruction.opcode == Opcode::guess;
            // A livelock may rest on one alternative while another one moves on.
            first_effect_ = 0;
            result = is_spinning_ && instruction.opcode == Opcode::choose_spurious
                         ? 0
                         : decisions_.decide(instruction.amount);
            fails_weakly_ |= result != 0 && code_->blocks[instruction.step].is_weak;
    }
    choices_.push_back(static_cast<std::uint32_t>(result));
    return true;
}

StepId Machine::leave(const Block& block) {
    const Exit* exit = &code_->exits[block.exits.first];
    const Exit* const last = &code_->exits[block.exits.end - 1];
    for (const Word selector = registers_[block.selector];
         exit != last && exit->value != selector;) {
        ++exit;
    }
    for (const auto& [parameter, argument] : exit->arguments.of(code_->arguments)) {
        registers_[parameter] = registers_[argument];
    }
    return exit->target;
}

}  // namespace plait::search
