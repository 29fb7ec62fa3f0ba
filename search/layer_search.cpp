#include "search/layer_search.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "search/team/ways.hpp"

namespace plait::search {

void LayerSearch::Standing::add(const Standing& other) {
    next_rank = std::min(next_rank, other.next_rank);
    states += other.states;
    work += other.work;
    bytes = std::max(bytes, other.bytes);
    caveats.add(other.caveats);
    has_inner_moves |= other.has_inner_moves;
    failure = std::max(failure, other.failure);
}

LayerSearch::LayerSearch(const Problem& problem, const Reductions& reductions,
                         const Relaxation& relaxation, const Resources& resources)
    : Search(problem, reductions, relaxation, resources),
      method_(relaxation.method),
      team_(resources.team != nullptr ? *resources.team : lone_process_),
      fingerprint_(team_.size() > 1 ? fingerprint_of(program_, pages_, clock_layout_) : 0),
      traps_(sharding_, team_),
      parcels_(team_.size()),
      shared_values_(program_.values.wide().size()) {
    for (Expander& expander : expanders_) {
        shards_.push_back({expander,
                           {program_.is_relaxed && !problem.has_cycles, problem.has_cycles},
                           {locals_, pages_, clock_layout_},
                           std::vector<Arrivals>(sharding_.jobs),
                           std::vector<Parcel>(sharding_.size())});
    }
    // The first round only delivers it.
    if (team_.is_leader()) {
        expander().send_start();
    }
    all_.next_rank = 0;
}

std::size_t LayerSearch::own_bytes() const {
    std::size_t bytes = traps_.bytes();
    for (const Shard& shard : shards_) {
        bytes += shard.layers.bytes();
    }
    return bytes;
}

std::uint64_t LayerSearch::own_states() const {
    std::uint64_t states = 0;
    for (const Shard& shard : shards_) {
        states += shard.layers.taken();
    }
    return states;
}

std::set<SharedVariable> LayerSearch::doubtful_marks() const {
    std::set<SharedVariable> marks;
    std::vector<SharedVariable> pending(others_doubts_.begin(), others_doubts_.end());
    for (const Shard& shard : shards_) {
        std::ranges::copy(shard.expander.doubtful_marks(), std::back_inserter(pending));
    }
    // A state stood for its images too.
    while (!pending.empty()) {
        const SharedVariable mark = pending.back();
        pending.pop_back();
        if (mark == none || !marks.insert(mark).second) {
            continue;
        }
        for (const std::optional<Swap>& swap : families_.swaps) {
            pending.push_back(swap ? swap->variables[mark] : none);
        }
    }
    return marks;
}

void LayerSearch::announce(Errand errand) {
    if (team_.size() > 1) {
        Parcel details;
        put(details, method_);
        team_.announce(errand, std::move(details));
    }
}

bool LayerSearch::advance(bool in_parallel) {
    if (all_.next_rank == no_rank) {
        return false;
    }
    check_memory();
    announce(Errand::run_round);
    run_round(in_parallel);
    switch (all_.failure) {
        case Failure::nothing: break;
        case Failure::too_large: throw TooLarge{};
        case Failure::relaxation: throw RelaxationFailed{};
        case Failure::clock_matters: throw ClockMatters{};
        case Failure::unsuited: throw Unsuited{};
    }
    if (!new_goals_.empty()) {
        announce(Errand::trace_ways);
        trace_ways(new_goals_);
        std::ranges::move(std::exchange(new_goals_, {}), std::back_inserter(reached_goals_));
    }
    return true;
}

void LayerSearch::trace_ways(std::span<ReachedGoal> goals) {
    search::trace_ways(goals, team_, sharding_, shards_[0].courier, [this](StateId state) {
        return shards_[sharding_.job_of(state)].layers.link_to(sharding_.number_of(state));
    });
}

void LayerSearch::run_round(bool in_parallel) {
    rank_ = all_.next_rank;
    const std::uint64_t work_before = work();
    const std::uint64_t states_before = own_states();
    const Failure failure = run_shards(in_parallel);
    // Layers can be large and small in alternation.
    last_work_ = std::max(work() - work_before, last_work_ / 2);
    team_.count_states(own_states() - states_before);

    all_ = deliver_within_process();
    all_.failure = failure;
    if (team_.size() > 1) {
        others_ = deliver_to_others(all_);
        others_bytes_ = others_.bytes;
        all_.add(others_);
    }
    caveats_ = all_.caveats;
    if (all_.failure == Failure::nothing && program_.problem.has_cycles &&
        all_.next_rank != rank_) {
        look_for_trap();
    }
}

/// Shards that run at once stop at one time, since work is only a rough measure of that.
LayerSearch::Failure LayerSearch::run_shards(bool in_parallel) {
    // Less is not worth waking another core for.
    constexpr std::uint64_t least_parallel_work = 10;
    constexpr std::chrono::microseconds shortest_round{500};
    // Each process has a message for each other in a round.
    constexpr std::chrono::microseconds round_per_process{50};
    const bool uses_cores = in_parallel && sharding_.jobs > 1 && last_work_ >= least_parallel_work;
    std::optional<Clock::time_point> deadline;
    if (uses_cores || (team_.size() > 1 && sharding_.jobs == 1)) {
        deadline = Clock::now() + shortest_round + round_per_process * team_.size();
    }
    try {
        if (uses_cores) {
            tbb::parallel_for(
                0U, sharding_.jobs, [&](std::uint32_t job) { run_shard(job, deadline); },
                tbb::static_partitioner());
        } else {
            for (std::uint32_t job = 0; job < sharding_.jobs; ++job) {
                run_shard(job, deadline);
            }
        }
    } catch (const TooLarge&) {
        return Failure::too_large;
    } catch (const RelaxationFailed&) {
        return Failure::relaxation;
    } catch (const ClockMatters&) {
        return Failure::clock_matters;
    } catch (const Unsuited&) {
        return Failure::unsuited;
    }
    return Failure::nothing;
}

void LayerSearch::run_shard(std::uint32_t job, std::optional<Clock::time_point> deadline) {
    // Many layers are too small to share evenly, so a shard goes on to later ones. Those are kept
    // until all before them are done, and each state is still expanded once. Traps are looked for
    // in one layer at a time.
    constexpr unsigned layers_ahead = 6;
    Shard& shard = shards_[job];
    take_in(shard);
    shard.layers.advance_to(
        rank_, sharding_.size() > 1 && !program_.problem.has_cycles ? layers_ahead : 0);
    if (job == 0 && team_.is_leader() && program_.reductions.walks) {
        walk();
    }
    expand(job, deadline);
    for (std::uint32_t other = 0; other < sharding_.size(); ++other) {
        if (Arrivals& arrivals = shard.expander.output().successors[other];
            !sharding_.is_own(other) && !arrivals.heads.empty()) {
            shard.courier.pack(arrivals, shard.exports[other]);
        }
    }
}

void LayerSearch::take_in(Shard& shard) const {
    for (Arrivals& arrivals : shard.inbox) {
        shard.layers.add(arrivals);
    }
    for (const Words batch : shard.imports) {
        ParcelReader reader(batch);
        shard.courier.unpack(reader, shard.unpacked);
        shard.layers.add(shard.unpacked);
    }
    shard.imports.clear();
}

void LayerSearch::expand(std::uint32_t job, std::optional<Clock::time_point> deadline) {
    constexpr std::uint64_t work_between_looks = 4 * work_per_microsecond;
    Expander& expander = shards_[job].expander;
    Layers& layers = shards_[job].layers;
    do {
        const std::uint64_t end = expander.work() + (deadline ? work_between_looks : round_work);
        while (expander.work() < end) {
            const auto [words, clocks, rank, in_layer] = layers.take();
            if (words.empty()) {
                return;
            }
            const std::uint32_t number = layers.taken() - 1;
            const StateId state = sharding_.id_of(job, number);
            if (number == none - 1 || state >= no_state) {
                throw TooLarge{};
            }
            expander.expand(words, {state, rank, layers.link_to(number).laps, clocks});
            if (program_.problem.has_cycles) {
                traps_.add(state, in_layer, expander.prospects());
            }
        }
    } while (deadline && Clock::now() < *deadline);
}

/// Walks get a tenth of their job's work at first, and later a fiftieth.
void LayerSearch::walk() {
    constexpr std::uint64_t early_work = 100'000;
    const auto work = [this] { return expander().work() / work_per_microsecond; };
    while (walking_work_ < std::max(std::min(work() / 10, early_work), work() / 50)) {
        const std::uint64_t before = work();
        if (std::optional<ReachedGoal> reached = walker_->walk()) {
            reached_goals_.push_back(std::move(*reached));
        }
        walking_work_ += 1 + work() - before;
    }
}

LayerSearch::Standing LayerSearch::deliver_within_process() {
    Standing own{.states = own_states(), .bytes = bytes_of_process()};
    for (std::uint32_t sender = 0; sender < sharding_.jobs; ++sender) {
        Shard& shard = shards_[sender];
        Expander::Output& output = shard.expander.output();
        own.add({.next_rank =
                     std::min(std::exchange(output.lowest_rank, no_rank), shard.layers.next_rank()),
                 .work = shard.expander.work(),
                 .caveats = shard.expander.caveats(),
                 .has_inner_moves = !shard.layers.inner_moves().empty()});
        for (std::uint32_t job = 0; job < sharding_.jobs; ++job) {
            std::swap(output.successors[sharding_.shard_of(team_.self(), job)],
                      shards_[job].inbox[sender]);
        }
        for (ReachedGoal& reached : std::exchange(output.reached_goals, {})) {
            note_goal(std::move(reached));
        }
    }
    return own;
}

LayerSearch::Standing LayerSearch::deliver_to_others(const Standing& own) {
    for (ProcessId process = 0; process < team_.size(); ++process) {
        Parcel& parcel = parcels_[process];
        parcel.clear();
        if (process == team_.self()) {
            continue;
        }
        put(parcel, fingerprint_, own);
        put_all(parcel, program_.values.wide().subspan(shared_values_));
        for (std::uint32_t job = 0; job < sharding_.jobs; ++job) {
            for (Shard& sender : shards_) {
                Parcel& batch = sender.exports[sharding_.shard_of(process, job)];
                put_all(parcel, batch);
                batch.clear();
            }
        }
        if (process == leader) {
            put_news(parcel);
        }
    }
    team_.exchange(parcels_);

    Standing others;
    std::vector<Bits> values;
    for (ProcessId process = 0; process < team_.size(); ++process) {
        if (process == team_.self()) {
            continue;
        }
        ParcelReader reader(parcels_[process]);
        if (reader.get<std::uint32_t>() != fingerprint_) {
            throw std::logic_error("two ranks have compiled one problem differently");
        }
        others.add(reader.get<Standing>());
        reader.get_all(values);
        for (std::uint32_t index = 0; index < sharding_.jobs * sharding_.jobs; ++index) {
            if (const Words batch = reader.get_words(); !batch.empty()) {
                shards_[index / sharding_.jobs].imports.push_back(batch);
            }
        }
        if (team_.is_leader()) {
            take_news(reader);
        }
    }
    // All have the same values now, so either all of them fail here or none.
    if (!program_.values.learn(values)) {
        others.failure = std::max(others.failure, Failure::too_large);
    }
    shared_values_ = program_.values.wide().size();
    return others;
}

void LayerSearch::put_news(Parcel& parcel) {
    std::vector<SharedVariable> doubts;
    for (const Shard& shard : shards_) {
        std::ranges::copy(shard.expander.doubtful_marks(), std::back_inserter(doubts));
    }
    put_all(parcel, doubts);
    for (const ReachedGoal& reached : std::exchange(new_goals_, {})) {
        put_goal(parcel, reached, shards_[0].courier);
    }
}

void LayerSearch::take_news(ParcelReader& reader) {
    std::vector<SharedVariable> doubts;
    reader.get_all(doubts);
    others_doubts_.insert(doubts.begin(), doubts.end());
    while (!reader.is_done()) {
        note_goal(get_goal(reader, shards_[0].courier));
    }
}

void LayerSearch::note_goal(ReachedGoal reached) {
    const ClassId class_id = reached.goal == none ? locals_[reached.link.local].class_id : none;
    if (is_reached_.emplace(reached.goal, class_id, reached.step).second ||
        reached.link.guesses != 0) {
        new_goals_.push_back(std::move(reached));
    }
}

void LayerSearch::look_for_trap() {
    std::vector<std::vector<Layers::InnerMove>> moves;
    moves.reserve(shards_.size());
    for (Shard& shard : shards_) {
        moves.push_back(std::exchange(shard.layers.inner_moves(), {}));
    }
    const std::optional<Trap> trap = all_.has_inner_moves ? traps_.find(moves) : std::nullopt;
    traps_.forget_layer();
    const GoalId goal = program_.problem.deadlock;
    if (trap && trap->serves && !program_.is_relaxed) {
        endless_loop_ = trap->serves;
    } else if (trap && goal != none) {
        note_goal({.link = {trap->state}, .goal = goal, .is_trap = true});
    }
}

}  // namespace plait::search
