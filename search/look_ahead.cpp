#include "search/look_ahead.hpp"

#include <algorithm>

namespace plait::search {

namespace {

constexpr std::size_t most_trials = 4000;
/// In instructions of the machine.
constexpr std::uint64_t work_per_trial = 15;

}  // namespace

LookAhead::LookAhead(const Program& program, const Locals& locals, Machine& machine)
    : program_(program), locals_(locals), machine_(machine), variables_(program.initial.size()) {
    for (const ThreadClass& thread_class : program.classes) {
        const std::vector<Instruction>& all = thread_class.code.instructions;
        const auto lock = std::ranges::find(all, Opcode::lock, &Instruction::opcode);
        first_locks_.push_back(lock != all.end() ? lock->step : none);
    }
}

bool LookAhead::suits(const Problem& problem) {
    return !has_store_buffers(problem.settings.model) && !problem.is_weak() &&
           !problem.ghosts_steer &&
           (!problem.follows_happens_before || problem.settings.ends_at_first_race());
}

bool LookAhead::pays() const {
    constexpr std::uint64_t trial_states = 100;
    return 4 * successes_ + trial_states > states_;
}

/// All threads have to move before a back edge.
bool LookAhead::is_candidate(const Actor& actor) const {
    const std::span<const Outcome> outcomes = machine_.outcomes(actor.transition);
    return std::ranges::count(outcomes, Result::moves, &Outcome::result) > 0 &&
           std::ranges::none_of(outcomes, [](const Outcome& outcome) {
               return outcome.lap == Lap::again || outcome.laps != 0;
           });
}

std::optional<Actor> LookAhead::find_lone_actor(const std::vector<Actor>& actors) {
    const auto can_move = [this](const Actor& actor) {
        return std::ranges::any_of(machine_.outcomes(actor.transition),
                                   [&](const Outcome& each) { return is_move(actor.local, each); });
    };
    if ((machine_.state().spent & spent_selection) != 0 ||
        std::ranges::count_if(actors, can_move) < 2) {
        return std::nullopt;
    }
    ++states_;
    // Those that have come furthest are the most likely to have the way to themselves.
    candidates_.clear();
    const std::vector<Group>& groups = machine_.state().groups;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        const Local local = locals_[groups[group].local];
        // A state has to be unfolded before the main thread moves.
        if (local.status == Status::running && (!program_.swaps_ids || local.class_id != 0)) {
            candidates_.push_back({groups[group].local, false, machine_.transition_of(group)});
        }
    }
    std::ranges::sort(candidates_, std::greater(), [this](const Actor& actor) {
        return std::pair(locals_[actor.local].step, actor.local);
    });
    const auto lone = std::ranges::find_if(
        candidates_, [this](const Actor& actor) { return is_candidate(actor) && is_alone(actor); });
    successes_ += lone != candidates_.end();
    return lone != candidates_.end() ? std::optional(*lone) : std::nullopt;
}

LookAhead::Variable& LookAhead::variable(SharedVariable id) {
    Variable& found = variables_[id];
    if (std::exchange(found.attempt, attempt_) != attempt_) {
        found.is_read_by_frozen = found.is_written_by_frozen = false;
        found.values.clear();
        found.readers.clear();
    }
    return found;
}

void LookAhead::freeze(const Actor& actor) {
    ++attempt_;
    for (const auto [index, writes] : machine_.accesses(actor.transition)) {
        if (const Instruction& access = instruction_of(actor.local, index);
            targets_variable(access.opcode)) {
            Variable& used = variable(access.target);
            (writes ? used.is_written_by_frozen : used.is_read_by_frozen) = true;
        }
    }
    for (const Outcome& outcome : machine_.outcomes(actor.transition)) {
        for (const std::uint32_t index : machine_.clock_actions(outcome)) {
            if (const Instruction& action = instruction_of(actor.local, index);
                is_one_of(action.opcode, {Opcode::teach, Opcode::lose})) {
                variable(action.target).is_written_by_frozen = true;
            }
        }
    }
    // A mutex says only which class holds it.
    frozen_ = {locals_[actor.local].class_id, true};
    for (const Group& group : machine_.state().groups) {
        const Local& local = locals_[group.local];
        if (local.class_id == frozen_.class_id && local.status == Status::running &&
            group.count > (group.local == actor.local ? 1U : 0U)) {
            frozen_.holds_for_class &= local.step <= first_locks_[local.class_id] &&
                                       !program_.classes[local.class_id].is_in_cycle(local.step);
        }
    }
}

/// A bound on the transitions of the thread and all that it creates; `none` if there is none.
std::uint32_t LookAhead::moves_left(const Local& local) const {
    const ThreadClass& thread_class = program_.classes[local.class_id];
    if (program_.problem.has_cycles || !thread_class.repeats.empty() ||
        local.step < thread_class.creates_until) {
        return none;
    }
    const std::vector<Step>& steps = program_.problem.threads[thread_class.members[0]];
    return 2 + steps.back().transaction - steps[local.step].transaction;
}

bool LookAhead::is_alone(const Actor& actor) {
    freeze(actor);
    suppositions_.clear();
    round_.clear();
    next_round_.clear();
    std::uint64_t rounds = 0;
    for (const Group& group : machine_.state().groups) {
        const std::uint64_t others = group.count - (group.local == actor.local ? 1 : 0);
        if (others != 0 && locals_[group.local].status == Status::running) {
            add_local(group.local, round_);
            rounds += others * moves_left(locals_[group.local]);
        }
    }
    for (std::size_t trials = 0; rounds-- > 0 && !round_.empty(); round_.swap(next_round_)) {
        while (!round_.empty()) {
            const Trial trial = round_.back();
            round_.pop_back();
            if (++trials > most_trials || !run(trial)) {
                return false;
            }
        }
    }
    return true;
}

void LookAhead::add_local(LocalId local, std::vector<Trial>& round) {
    if (local >= met_.size()) {
        met_.resize(local + local / 2 + 1);
    }
    if (locals_[local].status == Status::running &&
        std::exchange(met_[local], attempt_) != attempt_) {
        round.push_back({local, none});
    }
}

LookAhead::Trial LookAhead::supposing(const Trial& trial, Content content) {
    suppositions_.push_back({content, trial.supposition});
    return {trial.local, count(suppositions_) - 1};
}

bool LookAhead::is_move(LocalId from, const Outcome& outcome) const {
    const bool stays = outcome.result == Result::stutters ||
                       (outcome.result == Result::moves && outcome.to == from &&
                        outcome.writes.first == outcome.writes.end);
    return !stays || std::ranges::any_of(machine_.clock_actions(outcome), [&](std::uint32_t index) {
        return is_one_of(instruction_of(from, index).opcode, {Opcode::mark, Opcode::check});
    });
}

bool LookAhead::run(const Trial& trial) {
    work_ += work_per_trial;
    given_.clear();
    for (std::uint32_t id = trial.supposition; id != none; id = suppositions_[id].parent) {
        given_.push_back(suppositions_[id].content);
    }
    const std::optional<Transition> transition = machine_.run_ahead(trial.local, frozen_, given_);
    if (!transition) {
        return false;
    }
    bool moves = false;
    for (const Outcome& outcome : machine_.outcomes(*transition)) {
        if (is_move(trial.local, outcome)) {
            moves = true;
            note_outcome(trial.local, outcome);
        }
    }
    return note_accesses(trial, *transition, moves);
}

void LookAhead::note_outcome(LocalId from, const Outcome& outcome) {
    if (outcome.result == Result::goal) {
        return;
    }
    const Change change = machine_.change(from, outcome);
    add_local(change.to, next_round_);
    for (const auto& [thread, local] : change.births) {
        add_local(local, next_round_);
    }
    for (const Content& write : change.writes) {
        if (write.variable >= program_.problem.cells.size() || is_ghost(write.variable)) {
            continue;
        }
        Variable& written = variable(write.variable);
        if (write.value != machine_.value_of(write.variable) &&
            std::ranges::count(written.values, write.value) == 0) {
            written.values.push_back(write.value);
            for (const Trial& reader : written.readers) {
                next_round_.push_back(supposing(reader, write));
            }
        }
    }
}

/// Each variable that the trial has read, and was not given, leads to trials with its other values.
bool LookAhead::note_accesses(const Trial& trial, const Transition& transition, bool moves) {
    Trial so_far = trial;
    for (const auto [index, writes] : machine_.accesses(transition)) {
        const Instruction& access = instruction_of(trial.local, index);
        if (!targets_variable(access.opcode) || program_.is_mark(access.target)) {
            continue;
        }
        Variable& used = variable(access.target);
        // An access that is only next can race.
        if ((moves || access.opcode == Opcode::touch) &&
            (used.is_written_by_frozen || (writes && used.is_read_by_frozen))) {
            return false;
        }
        if (access.opcode != Opcode::load || is_ghost(access.target) ||
            std::ranges::count(given_, access.target, &Content::variable) > 0) {
            continue;
        }
        for (const Word value : used.values) {
            round_.push_back(supposing(so_far, {access.target, value}));
        }
        used.readers.push_back(so_far);
        given_.push_back({access.target, machine_.value_of(access.target)});
        so_far = supposing(so_far, given_.back());
    }
    return true;
}

}  // namespace plait::search
