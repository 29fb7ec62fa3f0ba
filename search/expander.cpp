#include "search/expander.hpp"

#include "search/team/courier.hpp"
#include "search/weak/dominance.hpp"

namespace plait::search {

namespace {

// Work is counted in instructions of the machine.
constexpr std::uint64_t work_per_state = 30;
constexpr std::uint64_t work_per_successor = 25;

std::uint32_t most_laps_of(const Program& program) {
    constexpr std::uint64_t countable_laps = 8'000;
    std::uint64_t laps = 0;
    for (const ThreadClass& thread_class : program.classes) {
        for (const Repeat& repeat : thread_class.repeats) {
            laps += (2 * repeat.laps + 16) * thread_class.members.size();
        }
    }
    return static_cast<std::uint32_t>(std::min(laps, countable_laps));
}

bool is_new_wait(const Program& program, const ThreadClass& thread_class, StepId step) {
    return std::ranges::any_of(thread_class.members, [&](ThreadId member) {
        return !program.problem[{member, step}].known_wait;
    });
}

}  // namespace

Expander::Expander(Program& program, Locals& locals, Pages& pages, const Families& families,
                   const ClockLayout& clock_layout, const LapLimit& lap_limit,
                   const Sharding& sharding)
    : program_(program),
      locals_(locals),
      pages_(pages),
      sharding_(sharding),
      id_symmetry_(program, locals, pages, families),
      machine_(program, locals, pages),
      packer_(program, locals, pages),
      shifter_(program, locals, pages),
      history_packer_(program, locals),
      clocks_(program, clock_layout, locals),
      persistent_set_(program, locals, machine_),
      next_races_(program, locals, machine_),
      most_laps_(most_laps_of(program)),
      lap_limit_(lap_limit),
      is_reached_(program.problem.goals.size()) {
    output_.successors.resize(sharding.size());
    if (program.looks_ahead) {
        look_ahead_.emplace(program, locals, machine_);
    }
}

std::uint64_t Expander::work() const {
    return work_ + machine_.work() + persistent_set_.work() + id_symmetry_.work() + clocks_.work() +
           next_races_.work() + history_packer_.work() + (look_ahead_ ? look_ahead_->work() : 0);
}

void Expander::send_start() {
    clocks_.start(machine_.first_local());
    send(0, packer_.pack_start(machine_.first_local()), {});
}

void Expander::send(std::uint64_t rise, Words words, const Link& link) {
    const bool is_alone = sharding_.processes == 1;
    const std::uint32_t key = is_alone ? hash_of(words) : fingerprint_of(words, locals_, pages_);
    const std::uint32_t shard = sharding_.shard_for(key);
    // Another process hashes the words that the state has there.
    const std::uint32_t hash = is_alone ? key : sharding_.is_own(shard) ? hash_of(words) : 0;
    Arrivals& arrivals = output_.successors[shard];
    arrivals.words.insert(arrivals.words.end(), words.begin(), words.end());
    const std::uint32_t first_clock = count(arrivals.words);
    if (program_.merges_clocks && from_.rank + rise < selecting_rank) {
        clocks_.append_to(arrivals.words);
    }
    arrivals.heads.push_back(
        {from_.rank + rise, link, hash, static_cast<std::uint32_t>(words.size()),
         count(arrivals.words) - first_clock, rise == 0 && link.from != no_state});
    output_.lowest_rank = std::min(output_.lowest_rank, from_.rank + rise);
}

const std::vector<Actor>& Expander::choose_actors() {
    const std::vector<Actor>& actors = persistent_set_.choose();
    if (!look_ahead_) {
        return actors;
    }
    if (!look_ahead_->pays()) {
        throw Unsuited{};
    }
    const std::optional<Actor> lone = look_ahead_->find_lone_actor(actors);
    if (lone) {
        lone_actor_.assign(1, *lone);
    }
    return lone ? lone_actor_ : actors;
}

void Expander::expand(Words words, const Origin& from) {
    from_ = from;
    actors_ = nullptr;
    is_cut_short_ = false;
    lap_limit_.note_state(from.laps);
    work_ += work_per_state + 2 * words.size();
    machine_.load(words);
    if (machine_.has_lost_selection()) {
        return;
    }
    if (!program_.problem.races.empty()) {
        look_for_races();
    }
    const std::vector<Actor>& actors = choose_actors();
    actors_ = &actors;
    const auto is_main = [this](const Actor& actor) { return locals_[actor.local].class_id == 0; };
    if ((machine_.state().spent & spent_unfolding) != 0) {
        add_images();
    } else if (id_symmetry_.holds_in(machine_.state()) && std::ranges::any_of(actors, is_main)) {
        begin_unfolding();
        return;
    }
    const bool prunes_dominated = program_.problem.is_weak() && program_.reductions.dominance;
    for (const Actor& actor : actors) {
        for (const Outcome& outcome : machine_.outcomes(actor.transition)) {
            has_used_blur_ |= outcome.is_blurred;
            if (outcome.result == Result::goal) {
                reach_goal(actor, outcome);
            } else if (!prunes_dominated ||
                       !is_dominated(program_, machine_, locals_[actor.local].class_id,
                                     actor.transition, outcome)) {
                add_successor(actor, outcome, Stutters::put_off);
            }
        }
    }
    if (!persistent_set_.can_move()) {
        look_for_deadlock(actors);
    }
}

/// A budget can run out only where the thread can go round alone, so a goal behind a guess is tried
/// from a few states, and a few more in which some thread has gone round.
void Expander::reach_goal(const Actor& actor, const Outcome& outcome) {
    constexpr unsigned most_tries = 8;
    const ThreadId member = program_.classes[locals_[actor.local].class_id].members[0];
    const GoalId goal = program_.problem[{member, outcome.to}].target;
    const bool is_new = !is_reached_[goal];
    is_reached_[goal] = true;
    if (is_new || (actor.transition.guesses &&
                   ++tries_[{goal, outcome.laps + from_.laps > 0}] <= most_tries)) {
        output_.reached_goals.push_back({link_of(actor, outcome), none, outcome.to});
    }
}

Link Expander::link_of(const Actor& actor, const Outcome& outcome) const {
    const auto index =
        static_cast<std::uint32_t>(&outcome - machine_.outcomes(actor.transition).data());
    std::uint32_t laps = 0;
    if (most_laps_ != 0 && outcome.result != Result::goal &&
        locals_[outcome.to].rank == locals_[actor.local].rank) {
        laps = from_.laps + (outcome.lap == Lap::again ? 1U : 0U);
    }
    if (laps > most_laps_) {
        throw RelaxationFailed{};
    }
    return {.from = from_.id,
            .outcome = index,
            .commits = actor.commits,
            .guesses = actor.transition.guesses,
            .is_unfair = !outcome.is_fair(),
            .local = actor.local,
            .laps = laps};
}

/// An access is selected only to find a race with it; every other goal is reached without.
bool Expander::is_pointless(const Change& change) const {
    if ((change.spent & spent_selection) == 0 || !program_.drops_dead_selections() ||
        !change.births.empty() || locals_[change.to].may_race) {
        return false;
    }
    return std::ranges::none_of(machine_.state().groups, [&](const Group& group) {
        return locals_[group.local].may_race && (group.local != change.from || group.count > 1);
    });
}

Words Expander::successor(const Outcome& outcome, Change& change) {
    const State& state =
        program_.problem.is_weak()
            ? history_packer_.pack(machine_.history(outcome), machine_.state(), change)
            : machine_.state();
    const Words words = shifter_.shift_shared(packer_.pack(state, change), change);
    work_ += work_per_successor + 2 * words.size();
    return words;
}

void Expander::add_successor(const Actor& actor, const Outcome& outcome, Stutters stutters) {
    Change change = machine_.change(actor.local, outcome);
    change.to = shifter_.shift_own(change.to);
    const bool has_clocks = !from_.clocks.empty() && (change.spent & spent_selection) == 0;
    bool sets_mark = false;
    if (has_clocks) {
        clocks_.copy(machine_.state(), from_.clocks);
        sets_mark = clocks_.follow(change, machine_.clock_actions(outcome),
                                   machine_.history(outcome).exchanges);
    }
    // A stutter that sets a mark, as a draft does, has made an access that a later one may race
    // with.
    if (outcome.result == Result::stutters && stutters == Stutters::put_off && !sets_mark) {
        return;
    }
    if ((change.spent & spent_unfolding) != 0) {
        change.spent ^= spent_unfolding | spent_symmetry;
    }
    if (is_pointless(change)) {
        return;
    }
    std::uint64_t rise = locals_[change.to].rank - locals_[change.from].rank;
    for (const auto& [thread, local] : change.births) {
        rise += locals_[local].rank;
    }
    // The goals that grow the graph need no selection, and are found much sooner without.
    if ((change.spent & ~machine_.state().spent & spent_selection) != 0) {
        rise += selecting_rank;
    }
    Link link = link_of(actor, outcome);
    if (program_.problem.has_cycles && !follows_lap(actor, outcome, rise, link)) {
        return;
    }
    swaps_.clear();
    const Words words = id_symmetry_.canonicalise(successor(outcome, change), swaps_);
    if (has_clocks) {
        if (program_.problem.is_weak()) {
            clocks_.rename([this](LocalId local) { return history_packer_.image_of(local); });
            clocks_.renumber_old_stores(history_packer_.numbers(),
                                        history_packer_.old_store_count());
        }
        if (shifter_.has_renamed()) {
            clocks_.rename([this](LocalId local) { return shifter_.image_of(local); });
        }
        for (const Member member : swaps_) {
            clocks_.swap(member, id_symmetry_);
        }
    }
    send(rise, words, link);
}

/// Counts the move's laps. False if they are too many.
bool Expander::follows_lap(const Actor& actor, const Outcome& outcome, std::uint64_t rise,
                           Link& link) {
    const ThreadId member = program_.classes[locals_[actor.local].class_id].members[0];
    link.laps = lap_limit_.after(from_.laps, std::min(outcome.laps, 1U), rise != 0);
    const bool follows = lap_limit_.admits(
        link.laps,
        outcome.laps != 0 ? std::optional(StepRef{member, outcome.back_edge}) : std::nullopt);
    is_cut_short_ |= !follows;
    return follows;
}

Prospects Expander::prospects() const {
    const State& state = machine_.state();
    const auto has_stopped = [this](const Group& group) {
        return locals_[group.local].status == Status::stopped;
    };
    // No livelock needs a selected access.
    if (is_cut_short_ || actors_ == nullptr || (state.spent & spent_selection) != 0 ||
        std::ranges::any_of(state.groups, has_stopped)) {
        return {.escapes = true};
    }
    // Threads that are all blocked are a goal of their own.
    Prospects prospects{.escapes = !persistent_set_.can_move()};
    std::uint32_t movers = 0;
    prospects.waits_anew = program_.is_relaxed;
    for (const Actor& actor : *actors_) {
        const ThreadClass& thread_class = program_.classes[locals_[actor.local].class_id];
        prospects.waits_anew |= machine_.outcomes(actor.transition).empty() &&
                                is_new_wait(program_, thread_class, locals_[actor.local].step);
        bool has_dead_end = false;
        bool stays = false;
        bool leaves = false;
        for (const Outcome& outcome : machine_.outcomes(actor.transition)) {
            if (outcome.spent != state.spent || !outcome.is_fair()) {
                continue;
            }
            const bool rises = outcome.result == Result::goal ||
                               locals_[outcome.to].rank != locals_[actor.local].rank ||
                               outcome.births.first != outcome.births.end;
            (outcome.is_dead_end ? has_dead_end : rises ? leaves : stays) = true;
            prospects.waits_anew |=
                outcome.laps != 0 && is_new_wait(program_, thread_class, outcome.back_edge);
            prospects.escapes |=
                outcome.laps != 0 && thread_class.code.blocks[outcome.back_edge].may_spin;
            if (outcome.laps != 0 && thread_class.code.blocks[outcome.back_edge].serves) {
                prospects.serves = {thread_class.members[0], outcome.back_edge};
            }
        }
        prospects.escapes |= leaves && !(actor.transition.guesses && (stays || has_dead_end));
        movers += stays || leaves || has_dead_end;
    }
    prospects.movers = persistent_set_.has_everyone() && actors_ != &lone_actor_ ? movers : none;
    return prospects;
}

void Expander::begin_unfolding() {
    clocks_.copy(machine_.state(), from_.clocks);
    State state = machine_.state();
    state.spent |= spent_unfolding;
    std::vector<Word> words;
    state.pack(words);
    send(0, words, {.from = from_.id, .unfolds = 1, .local = none});
}

void Expander::add_images() {
    for (const std::optional<Swap>& swap : id_symmetry_.families().swaps) {
        if (swap) {
            work_ += work_per_successor;
            if (!from_.clocks.empty()) {
                clocks_.copy(machine_.state(), from_.clocks);
                clocks_.swap(swap->member, id_symmetry_);
            }
            send(0, id_symmetry_.swapped(machine_.state(), swap->member),
                 {.from = from_.id, .unfolds = 1, .local = swap->member});
        }
    }
}

void Expander::look_for_races() {
    for (const auto& [goal, first, second] : next_races_.find(is_reached_)) {
        if (!is_reached_[goal]) {
            is_reached_[goal] = true;
            output_.reached_goals.push_back({{from_.id}, goal, none, {first, second}});
        }
    }
}

/// Nobody has a plain move, so the buffers are empty. Threads that stutter are now parked one by
/// one, which may free a mutex. Once all are, each must stutter again on what memory holds now:
/// what it read before may be out of date. Stores become visible at last, so no move that lags
/// counts.
void Expander::look_for_deadlock(const std::vector<Actor>& actors) {
    const GoalId goal = program_.problem.deadlock;
    const State& state = machine_.state();
    const auto has_status = [&](Status status) {
        return std::ranges::any_of(state.groups, [&](const Group& group) {
            return locals_[group.local].status == status;
        });
    };
    // No deadlock needs anything spent.
    if (goal == none || is_reached_[goal] ||
        (state.spent & (spent_selection | spent_reader)) != 0) {
        return;
    }
    if (has_status(Status::stopped)) {
        return;
    }
    for (const Actor& actor : actors) {
        for (const Outcome& outcome : machine_.outcomes(actor.transition)) {
            if (outcome.lags) {
                continue;
            }
            if (outcome.result == Result::stutters) {
                add_successor(actor, outcome, Stutters::taken);
            }
            if (outcome.result != Result::spends) {
                return;
            }
        }
    }
    const auto is_stuck = [&](const Group& group) {
        return locals_[group.local].status != Status::parked || machine_.spin(group.local);
    };
    const auto waits_anew = [&](const Group& group) {
        const Local& local = locals_[group.local];
        return local.status != Status::ended &&
               is_new_wait(program_, program_.classes[local.class_id], local.step);
    };
    if ((!actors.empty() || has_status(Status::parked)) &&
        (program_.is_relaxed || std::ranges::any_of(state.groups, waits_anew)) &&
        std::ranges::all_of(state.groups, is_stuck)) {
        is_reached_[goal] = true;
        output_.reached_goals.push_back({{from_.id}, goal});
    }
}

}  // namespace plait::search
