#include "search/machine/machine.hpp"

#include "search/weak/history_packer.hpp"

namespace plait::search {

namespace {

/// Of one transition.
constexpr std::size_t most_outcomes = 1 << 16;

/// A region has to be the same in all outcomes, so it ends wherever these part.
bool continues_region(const Block& block) {
    return block.only_races ||
           (!is_visible(block.kind) && block.kind != StepKind::choice && !block.guesses);
}

}  // namespace

Machine::Machine(Program& program, Locals& locals, const Pages& pages)
    : program_(program), locals_(locals), memory_(program, pages), ended_(program.classes.size()) {
    for (const ThreadClass& thread_class : program.classes) {
        files_.push_back(thread_class.code.initial);
    }
}

void Machine::load(Words words) {
    for (const Group& group : state_.groups) {
        ended_[locals_[group.local].class_id] = 0;
    }
    state_.unpack(words);
    follows_selection_ = (state_.spent & spent_selection) != 0 && program_.drops_dead_selections();
    memory_.load(state_.pages);
    if (program_.problem.is_weak()) {
        unpack_history(program_, locals_, state_, histories_[0]);
        history_count_ = 1;
    }
    for (const Group& group : state_.groups) {
        const Local& local = locals_[group.local];
        ended_[local.class_id] += local.status == Status::ended ? group.count : 0;
    }
    transitions_.assign(state_.groups.size(), std::nullopt);
    outcomes_.clear();
    accesses_.clear();
    regions_.clear();
    writes_.clear();
    births_.clear();
    choices_.clear();
    clock_actions_.clear();
}

LocalId Machine::first_local() {
    return locals_.intern(0, 0, Status::running, program_.classes[0].code.initial, {});
}

Choices Machine::choices(const Outcome& outcome) const {
    const auto made = outcome.choices.of(choices_);
    return {made.begin(), made.end()};
}

void Machine::begin(LocalId local) {
    const Local& from = locals_[local];
    class_id_ = from.class_id;
    code_ = &program_.classes[class_id_].code;
    registers_ = files_[class_id_].data();
    const Word* buffer = locals_.load(local, registers_);
    buffer_.assign(buffer, buffer + 2 * std::size_t{from.buffered});
    inherited_ = buffer_.size();
    decisions_.rewind();
    spent_ = state_.spent;
    first_effect_ = none;
    fails_weakly_ = lags_ = is_blurred_ = false;
    if (program_.problem.is_weak()) {
        begin_history(local);
    }
}

void Machine::finish(StepId step, Status status, Outcome outcome) {
    if (spent_ != state_.spent && outcome.result != Result::goal) {
        outcome.result = Result::spends;
    }
    outcome.to = outcome.result == Result::goal
                     ? step
                     : locals_.intern(class_id_, step, status, files_[class_id_], buffer_,
                                      unpacked_knowledge(0));
    outcome.spent = spent_;
    outcome.fails_weakly = fails_weakly_;
    outcome.lags = lags_;
    outcome.is_blurred = is_blurred_;
    outcome.history = program_.problem.is_weak() ? history_count_++ : 0;
    outcome.writes = memory_.append_writes(writes_);
    outcome.births.end = count(births_);
    outcome.choices.end = count(choices_);
    outcome.clock_actions.end = count(clock_actions_);
    outcomes_.push_back(outcome);
}

/// After a rolled lap, the thread runs it again or goes on from the end of the last.
void Machine::pause(LocalId from, StepId step, const Outcome& outcome) {
    const Repeat* repeat = program_.classes[class_id_].repeat_at(locals_[from].step);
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

/// Takes a back edge. False if the transition has done so before, and so has to end at the header.
bool Machine::go_round(StepId& step, Outcome& outcome) {
    const bool is_first = std::ranges::count(back_edges_, step) == 0;
    back_edges_.push_back(step);
    outcome.back_edge = step;
    ++outcome.laps;
    const Exit& exit = code_->exits[code_->blocks[step].exits.first];
    // One parameter may be another's argument.
    Few<Word, 8> values;
    for (const auto& [parameter, argument] : exit.arguments.of(code_->arguments)) {
        values.push_back(registers_[argument]);
    }
    for (auto value = values.begin();
         const auto& [parameter, argument] : exit.arguments.of(code_->arguments)) {
        registers_[parameter] = *value++;
    }
    step = exit.target;
    return is_first;
}

void Machine::run_once(LocalId local) {
    constexpr std::uint64_t work_per_transition = 15;
    work_ += work_per_transition;
    begin(local);
    Outcome outcome = new_outcome();
    StepId step = locals_[local].step;
    const Block* block = &code_->blocks[step];
    std::uint32_t transaction = block->transaction;
    bool is_in_region = block->only_races;
    back_edges_.clear();
    while (!is_sink(block->kind)) {
        if (!execute(block->instructions)) {
            return;
        }
        if (block->kind == StepKind::end) {
            // An execution in which a reader ends is searched with that reader left out, unless a
            // later access may race with one of its reads.
            if (!program_.classes[class_id_].only_reads ||
                program_.problem.follows_happens_before) {
                finish(step, Status::ended, outcome);
            }
            return;
        }
        transaction = block->transaction != none ? block->transaction : transaction;
        if (block->kind != StepKind::back_edge) {
            step = leave(*block);
        } else if (!go_round(step, outcome)) {
            finish(step, Status::running, outcome);
            return;
        }
        block = &code_->blocks[step];
        is_in_region &= continues_region(*block);
        if (block->bounds_lap || (block->pauses && block->transaction != transaction)) {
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
    outcome.is_dead_end = block->is_dead_end;
    finish(step, block->kind == StepKind::stutter ? Status::parked : Status::stopped, outcome);
}

/// But for their choices. Most of a signal's alternatives wake the same thread as its first.
bool Machine::is_same(const Outcome& first, const Outcome& second) const {
    const auto summary = [](const Outcome& each) {
        return std::tuple(each.result, each.to, each.spent, each.lap, each.is_dead_end,
                          each.fails_weakly, each.history, each.laps, each.back_edge);
    };
    return summary(first) == summary(second) && !guesses_ &&
           std::ranges::equal(first.writes.of(writes_), second.writes.of(writes_)) &&
           std::ranges::equal(first.births.of(births_), second.births.of(births_)) &&
           std::ranges::equal(clock_actions(first), clock_actions(second));
}

Transition Machine::run(LocalId local) {
    Transition transition{{count(outcomes_)}, {count(accesses_)}, {count(regions_)}};
    guesses_ = false;
    waits_for_ = none;
    std::size_t tries = 0;
    do {
        if (++tries > most_outcomes) {
            throw TooLarge{};
        }
        // A region ends at the first choice, so it is the same each time.
        regions_.resize(transition.region.first);
        run_once(local);
        memory_.undo();
        if (count(outcomes_) > transition.outcomes.first + 1 &&
            is_same(outcomes_[transition.outcomes.first], outcomes_.back())) {
            outcomes_.pop_back();
        }
    } while (decisions_.advance());
    transition.outcomes.end = count(outcomes_);
    transition.accesses.end = count(accesses_);
    transition.region.end = count(regions_);
    transition.waits_for = waits_for_;
    transition.guesses = guesses_;
    return transition;
}

Transition Machine::run_beside(LocalId local, LocalId joined, std::span<const Content> records) {
    if (joined != none) {
        state_.groups.push_back({joined, 1});
        ended_[locals_[joined].class_id] = 1;
    }
    for (const Content& record : records) {
        memory_.preset(record);
    }
    const Transition transition = run(local);
    for (const Content& record : records) {
        memory_.preset({record.variable, program_.initial[record.variable]});
    }
    if (joined != none) {
        state_.groups.clear();
        ended_[locals_[joined].class_id] = 0;
    }
    return transition;
}

std::optional<Transition> Machine::run_ahead(LocalId local, Frozen frozen,
                                             std::span<const Content> values) {
    Few<Content, 8> present;
    for (const Content& value : values) {
        present.push_back({value.variable, memory_[value.variable]});
        memory_.preset(value);
    }
    frozen_ = frozen;
    std::optional<Transition> transition;
    try {
        transition = run(local);
    } catch (const SearchFailure&) {
        memory_.undo();
        decisions_.clear();
        gifts_.clear();
    }
    frozen_ = {};
    for (const Content& value : present) {
        memory_.preset(value);
    }
    return transition;
}

const Transition& Machine::transition_of(std::uint32_t group) {
    std::optional<Transition>& known = transitions_[group];
    return known ? *known : known.emplace(run(state_.groups[group].local));
}

Transition Machine::commit(LocalId local) {
    Transition transition{{count(outcomes_), count(outcomes_) + 1}, {count(accesses_)}};
    begin(local);
    const StepId step = code_->instructions[buffer_[0]].step;
    auto entry = buffer_.begin();
    // The next lap may have issued the same store again.
    const auto is_same_store = [&] {
        return code_->instructions[*entry].step == step &&
               (entry == buffer_.begin() || *entry > entry[-2]);
    };
    for (; entry != buffer_.end() && is_same_store(); entry += 2) {
        accesses_.push_back({static_cast<std::uint32_t>(*entry), true});
        write(code_->instructions[*entry].target, entry[1], step);
    }
    buffer_.erase(buffer_.begin(), entry);
    finish(locals_[local].step, locals_[local].status, new_outcome());
    memory_.undo();
    transition.accesses.end = count(accesses_);
    return transition;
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
        memory_.undo();
    } while (step != sink && decisions_.advance());
    decisions_.clear();
    is_spinning_ = false;
    return step == sink ? std::optional(Choices(choices_.begin() + first_choice, choices_.end()))
                        : std::nullopt;
}

}  // namespace plait::search
