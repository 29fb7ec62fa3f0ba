#include "search/machine.hpp"

#include <stdexcept>

namespace plait::search {

namespace {

/// Of one turn.
constexpr std::size_t most_outcomes = 1 << 16;

Word truncate(Word value, unsigned width) {
    return value & ~Word{0} >> (64 - width);
}

}  // namespace

Machine::Machine(Program& program, Locals& locals, const Pages& pages)
    : program_(program),
      locals_(locals),
      pages_(pages),
      memory_(program.initial),
      ended_(program.roles.size()),
      loaded_(pages.initial().begin(), pages.initial().end()) {
    for (const Role& role : program.roles) {
        files_.push_back(role.code.initial);
    }
}

void Machine::load(Words words) {
    for (const Group& group : state_.groups) {
        ended_[locals_[group.local].role] = 0;
    }
    state_.unpack(words);
    follows_selection_ = (state_.spent & spent_selection) != 0 && program_.reductions.one_selection;
    for (std::uint32_t page = 0; page < loaded_.size(); ++page) {
        if (std::exchange(loaded_[page], state_.pages[page]) == state_.pages[page]) {
            continue;
        }
        const Word* value = pages_.contents(loaded_[page]).data();
        for (const Place place : pages_.places_in(page)) {
            if (memory_[place] != *value && program_.is_mark[place]) {
                set_marks_ = *value != 0 ? set_marks_ + 1 : set_marks_ - 1;
            }
            memory_[place] = *value++;
        }
    }
    for (const Group& group : state_.groups) {
        const Local& local = locals_[group.local];
        ended_[local.role] += local.status == Status::ended ? group.count : 0;
    }
    outcomes_.clear();
    contacts_.clear();
    regions_.clear();
    writes_.clear();
    births_.clear();
    choices_.clear();
    clock_actions_.clear();
}

LocalId Machine::first_local() {
    return locals_.intern(0, 0, Status::running, program_.roles[0].code.initial, {});
}

Choices Machine::choices(const Outcome& outcome) const {
    const auto made = outcome.choices.of(choices_);
    return {made.begin(), made.end()};
}

void Machine::begin(LocalId local) {
    const Local& from = locals_[local];
    role_ = from.role;
    code_ = &program_.roles[role_].code;
    registers_ = files_[role_].data();
    const Word* value = locals_.registers(local).data();
    for (const LiveRegister& each : locals_.kept(role_, from.step, from.status)) {
        registers_[each.name] = *value++;
    }
    buffer_.assign(value, value + 2 * std::size_t{from.buffered});
    inherited_ = buffer_.size();
    decided_ = 0;
    spent_ = state_.spent;
    first_effect_ = none;
}

/// Steps through the decisions like an odometer; false after the last.
bool Machine::next_decisions() {
    while (!decisions_.empty() && ++decisions_.back().taken == decisions_.back().count) {
        decisions_.pop_back();
    }
    return !decisions_.empty();
}

std::uint32_t Machine::decide(std::uint32_t count) {
    if (decided_ == decisions_.size()) {
        decisions_.push_back({0, count});
    }
    return decisions_[decided_++].taken;
}

bool Machine::spend(Spent what) {
    const bool limited = what != spent_selection || program_.reductions.one_selection;
    if (is_spinning_ || (limited && (spent_ & what) != 0) || decide(2) == 0) {
        return false;
    }
    spent_ |= what;
    return true;
}

/// If an access happens after the selected one and conflicts with all that this does, then whatever
/// later races with the selected one races with it too. The search selects it on another path.
bool Machine::supersedes_selection(StepId step) const {
    const Register immunity = program_.roles[role_].immunity;
    const std::span<const Place> marks = code_->blocks[step].marks.of(code_->marks);
    return follows_selection_ && immunity != 0 && registers_[immunity] != 0 &&
           std::ranges::count_if(marks, [&](Place mark) { return memory_[mark] != 0; }) ==
               set_marks_;
}

void Machine::write(Place place, Word value, StepId step) {
    first_effect_ = std::min(first_effect_, step);
    if (memory_[place] != value) {
        overwritten_.push_back({place, std::exchange(memory_[place], value)});
    }
}

Word Machine::read(Place place) const {
    for (std::size_t end = buffer_.size(); end != 0; end -= 2) {
        if (code_->instructions[buffer_[end - 2]].target == place) {
            return buffer_[end - 1];
        }
    }
    return memory_[place];
}

void Machine::issue(std::uint32_t index, Word value) {
    const StepId step = code_->instructions[index].step;
    // A rolled loop that never drains can fill the buffer without end.
    if (!is_spinning_ && !program_.roles[role_].repeats.empty()) {
        for (std::size_t entry = 0; entry < inherited_; entry += 2) {
            if (code_->instructions[buffer_[entry]].step == step) {
                throw TooLarge{};
            }
        }
    }
    first_effect_ = std::min(first_effect_, step);
    buffer_.insert(buffer_.end(), {index, value});
}

void Machine::undo() {
    for (; !overwritten_.empty(); overwritten_.pop_back()) {
        memory_[overwritten_.back().place] = overwritten_.back().value;
    }
}

Range Machine::keep_writes() {
    const std::uint32_t first = count(writes_);
    for (const Content& old : overwritten_) {
        writes_.push_back({old.place, memory_[old.place]});
    }
    if (overwritten_.size() > 1) {
        const std::ranges::subrange fresh(writes_.begin() + first, writes_.end());
        std::ranges::sort(fresh, {}, &Content::place);
        writes_.erase(std::ranges::unique(fresh, {}, &Content::place).begin(), writes_.end());
    }
    return {first, count(writes_)};
}

void Machine::create(ThreadId thread) {
    const RoleId id = program_.role_of[thread];
    const Role& role = program_.roles[id];
    const Status status = role.code.blocks.empty()                  ? Status::stopped
                          : role.only_reads && !spend(spent_reader) ? Status::ended
                                                                    : Status::running;
    std::vector<Word>& file = files_[id];
    for (const LiveRegister& each : locals_.kept(id, 0, status)) {
        file[each.name] = role.code.initial[each.name];
    }
    for (const auto& [target, value] : gifts_) {
        file[target] = value;
    }
    gifts_.clear();
    births_.emplace_back(thread, locals_.intern(id, 0, status, file, {}));
}

/// The members of a role are joined together, and all that joins take is whether a thread happens
/// after the selected access. So it does not matter which join takes from which member.
Word Machine::result_of(const Instruction& take) const {
    const RoleId id = program_.role_of[take.target];
    const Role& role = program_.roles[id];
    auto rank = std::ranges::lower_bound(role.members, take.target) - role.members.begin();
    for (const Group& group : state_.groups) {
        rank -= locals_[group.local].role == id ? group.count : 0;
        if (rank < 0) {
            const auto result = std::ranges::find(role.results, take.amount, &LiveRegister::name);
            return result == role.results.end()
                       ? 0
                       : locals_.registers(group.local)[result - role.results.begin()];
        }
    }
    throw std::logic_error("the search joins a thread that has not ended");
}

Word Machine::evaluate(const Instruction& instruction) {
    Values& values = program_.values;
    const unsigned width = instruction.operand_width;
    Bits value = values.decode(registers_[instruction.from[0]], width);
    if (instruction.op == Operator::sign_extend) {
        value = static_cast<Bits>(runtime::as_signed(value, width));
    } else if (instruction.op != Operator::resize) {
        value = runtime::evaluate(instruction.op, width, value,
                                  values.decode(registers_[instruction.from[1]], width));
    }
    const Word result =
        values.encode(value & runtime::low_bits(instruction.width), instruction.width);
    if (program_.swaps_ids && role_ != 0 &&
        !program_.plots.commutes(instruction.op, registers_[instruction.from[0]],
                                 registers_[instruction.from[1]], result)) {
        throw TooLarge{};
    }
    return result;
}

/// False if the thread is blocked.
inline bool Machine::execute(Range instructions) {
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
                contacts_.push_back({index, false});
                result = read(instruction.target);
                if (result == forgotten && program_.swaps_ids) {
                    has_read_forgotten_ = true;
                    return false;
                }
                break;
            case Opcode::store:
                if (right != 0) {
                    contacts_.push_back({index, true});
                    write(instruction.target, left, instruction.step);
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

/// Unlocks, arrivals and the waits that they end are no contacts: no other thread can undo them,
/// and they keep none from anything.
bool Machine::execute_shared(const Instruction& instruction, std::uint32_t index) {
    const Place place = instruction.target;
    const Word value = registers_[instruction.from[0]];
    switch (instruction.opcode) {
        case Opcode::issue:
            if (registers_[instruction.from[1]] != 0) {
                issue(index, value);
            }
            return true;
        case Opcode::lock:
            if (memory_[place] != 0) {
                waits_for_ = static_cast<RoleId>(memory_[place] - 1);
                return false;
            }
            contacts_.push_back({index, true});
            write(place, role_ + 1, instruction.step);
            return true;
        case Opcode::unlock: write(place, 0, instruction.step); return true;
        case Opcode::arrive: write(place, memory_[place] + 1, instruction.step); return true;
        case Opcode::reset: write(place, value, instruction.step); return true;
        case Opcode::nest:
            if (value != 0 && program_.leaves_out_lockers) {
                lock_order_.note({place, instruction.amount, role_});
            }
            return true;
        case Opcode::touch: contacts_.push_back({index, instruction.amount != 0}); return true;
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
        case Opcode::require: return value != 0;
        case Opcode::drain:
            for (std::size_t entry = 0; is_spinning_ && entry < buffer_.size(); entry += 2) {
                write(code_->instructions[buffer_[entry]].target, buffer_[entry + 1], 0);
            }
            if (is_spinning_) {
                buffer_.clear();
            }
            waits_for_ = buffer_.empty() ? waits_for_ : role_;
            return buffer_.empty();
        default: return execute_rare(instruction, index);
    }
}

bool Machine::execute_rare(const Instruction& instruction, std::uint32_t index) {
    Word& result = registers_[instruction.to];
    const auto wait_unless = [&](bool is_ready) {
        if (!is_ready) {
            contacts_.push_back({index, false});
        }
        return is_ready;
    };
    switch (instruction.opcode) {
        case Opcode::leave: return wait_unless(memory_[instruction.target] == instruction.amount);
        case Opcode::await: {
            const RoleId role = program_.role_of[instruction.target];
            clock_actions_.push_back(index);
            return wait_unless(ended_[role] == program_.roles[role].members.size());
        }
        case Opcode::take: result = result_of(instruction); return true;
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
            // A livelock may rest on one alternative while another one moves on.
            first_effect_ = 0;
            result = is_spinning_ && instruction.opcode == Opcode::choose_spurious
                         ? 0
                         : decide(instruction.amount);
    }
    choices_.push_back(static_cast<std::uint32_t>(result));
    return true;
}

inline StepId Machine::leave(const Block& block) {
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

void Machine::finish(StepId step, Status status, Outcome outcome) {
    if (spent_ != state_.spent && outcome.result != Result::goal) {
        outcome.result = Result::spends;
    }
    outcome.to = outcome.result == Result::goal
                     ? step
                     : locals_.intern(role_, step, status, files_[role_], buffer_);
    outcome.spent = spent_;
    outcome.writes = keep_writes();
    outcome.births.end = count(births_);
    outcome.choices.end = count(choices_);
    outcome.clock_actions.end = count(clock_actions_);
    outcomes_.push_back(outcome);
}

/// After a rolled lap, the thread runs it again or goes on from the end of the last.
void Machine::pause(LocalId from, StepId step, const Outcome& outcome) {
    const Repeat* repeat = program_.roles[role_].repeat_at(locals_[from].step);
    finish(step, Status::running, outcome);
    if (repeat != nullptr && step == repeat->first + repeat->period) {
        Outcome last = outcomes_.back();
        outcomes_.back().to = locals_.moved(last.to, repeat->first);
        outcomes_.back().lap = Lap::again;
        last.to = locals_.moved(last.to, repeat->end());
        last.lap = Lap::last;
        outcomes_.push_back(last);
    }
}

Outcome Machine::new_outcome() const {
    return {.births = {count(births_)},
            .choices = {count(choices_)},
            .clock_actions = {count(clock_actions_)}};
}

void Machine::run_once(LocalId local) {
    constexpr std::uint64_t work_per_turn = 15;
    work_ += work_per_turn;
    begin(local);
    Outcome outcome = new_outcome();
    StepId step = locals_[local].step;
    const Block* block = &code_->blocks[step];
    std::uint32_t slot = block->slot;
    bool is_in_region = block->only_races;
    while (!is_sink(block->kind)) {
        if (!execute(block->instructions)) {
            return;
        }
        if (block->kind == StepKind::end) {
            // An execution in which a reader ends is searched with that reader left out, unless a
            // later access may race with one of its reads.
            if (!program_.roles[role_].only_reads || program_.problem.follows_happens_before) {
                finish(step, Status::ended, outcome);
            }
            return;
        }
        slot = block->slot != none ? block->slot : slot;
        step = leave(*block);
        block = &code_->blocks[step];
        is_in_region &= block->only_races || block->kind > StepKind::choice;
        if (block->bounds_lap || (block->pauses && block->slot != slot)) {
            if (block->bounds_lap || !is_in_region) {
                pause(local, step, outcome);
                return;
            }
            regions_.push_back(step);
        }
    }
    if (block->kind == StepKind::goal) {
        outcome.result = Result::goal;
    } else if (block->kind == StepKind::stutter && first_effect_ >= block->iteration &&
               first_effect_ != 0) {
        outcome.result = Result::stutters;
    }
    finish(step, block->kind == StepKind::stutter ? Status::parked : Status::stopped, outcome);
}

Turn Machine::run(LocalId local) {
    Turn turn{{count(outcomes_)}, {count(contacts_)}, {count(regions_)}};
    waits_for_ = none;
    std::size_t tries = 0;
    do {
        if (++tries > most_outcomes) {
            throw TooLarge{};
        }
        // A region ends at the first choice, so it is the same each time.
        regions_.resize(turn.region.first);
        run_once(local);
        undo();
    } while (next_decisions());
    turn.outcomes.end = count(outcomes_);
    turn.contacts.end = count(contacts_);
    turn.region.end = count(regions_);
    turn.waits_for = waits_for_;
    return turn;
}

Turn Machine::commit(LocalId local) {
    Turn turn{{count(outcomes_), count(outcomes_) + 1}, {count(contacts_)}};
    begin(local);
    const StepId step = code_->instructions[buffer_[0]].step;
    auto entry = buffer_.begin();
    for (; entry != buffer_.end() && code_->instructions[*entry].step == step; entry += 2) {
        contacts_.push_back({static_cast<std::uint32_t>(*entry), true});
        write(code_->instructions[*entry].target, entry[1], step);
    }
    buffer_.erase(buffer_.begin(), entry);
    finish(locals_[local].step, locals_[local].status, new_outcome());
    undo();
    turn.contacts.end = count(contacts_);
    return turn;
}

std::optional<Choices> Machine::spin(LocalId local) {
    const StepId sink = locals_[local].step;
    const std::uint32_t first_choice = count(choices_);
    is_spinning_ = true;
    StepId step = none;
    std::size_t tries = 0;
    do {
        if (++tries > most_outcomes) {
            throw TooLarge{};
        }
        begin(local);
        choices_.resize(first_choice);
        const std::vector<Block>& blocks = code_->blocks;
        execute(blocks[sink].instructions);
        for (step = blocks[sink].iteration; step < sink &&
                                            blocks[step].exits.first != blocks[step].exits.end &&
                                            execute(blocks[step].instructions);) {
            step = leave(blocks[step]);
        }
        undo();
    } while (step != sink && next_decisions());
    decisions_.clear();
    is_spinning_ = false;
    return step == sink ? std::optional(Choices(choices_.begin() + first_choice, choices_.end()))
                        : std::nullopt;
}

}  // namespace plait::search
