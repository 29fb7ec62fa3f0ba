#include "search/layer_search.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace plait::search {

LayerSearch::LayerSearch(const Problem& problem, const Reductions& reductions,
                         const Relaxation& relaxation, unsigned jobs)
    : Search(problem, reductions, relaxation, problem.has_cycles ? 1 : jobs),
      walker_(program_, locals_, expander()) {
    for (Expander& expander : expanders_) {
        shards_.push_back({expander,
                           {program_.is_relaxed && !problem.has_cycles, problem.has_cycles},
                           std::vector<Arrivals>(expanders_.size())});
    }
    expander().send_start();
    next_rank_ = deliver();
}

std::size_t LayerSearch::own_bytes() const {
    std::size_t bytes = traps_.bytes();
    for (const Shard& shard : shards_) {
        bytes += shard.layers.bytes();
    }
    return bytes;
}

void LayerSearch::report(ReachedGoal reached) {
    for (Link link = link_to(reached.link.from); link.from != none; link = link_to(link.from)) {
        reached.way.push_back(link);
    }
    std::ranges::reverse(reached.way);
    reached_goals_.push_back(std::move(reached));
}

std::uint64_t LayerSearch::states() const {
    std::uint64_t states = 0;
    for (const Shard& shard : shards_) {
        states += shard.layers.taken();
    }
    return states;
}

std::set<SharedVariable> LayerSearch::doubtful_marks() const {
    std::set<SharedVariable> marks;
    std::vector<SharedVariable> pending;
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

std::uint64_t LayerSearch::deliver() {
    std::uint64_t lowest = no_rank;
    for (std::size_t sender = 0; sender < shards_.size(); ++sender) {
        Expander::Output& output = shards_[sender].expander.output();
        lowest = std::min({lowest, std::exchange(output.lowest_rank, no_rank),
                           shards_[sender].layers.next_rank()});
        for (std::size_t receiver = 0; receiver < shards_.size(); ++receiver) {
            std::swap(output.successors[receiver], shards_[receiver].inbox[sender]);
        }
        for (const ReachedGoal& reached : std::exchange(output.reached_goals, {})) {
            const ClassId class_id =
                reached.goal == none ? locals_[reached.link.local].class_id : none;
            if (is_reached_.emplace(reached.goal, class_id, reached.step).second ||
                reached.link.guesses != 0) {
                report(reached);
            }
        }
    }
    return lowest;
}

void LayerSearch::run_shard(std::size_t index) {
    auto& [expander, layers, inbox] = shards_[index];
    for (Arrivals& arrivals : inbox) {
        layers.add(arrivals);
    }
    // Many layers are too small to share evenly, so a shard goes on to later ones. Those are kept
    // until all before them are done, and each state is still expanded once.
    constexpr unsigned layers_ahead = 6;
    layers.advance_to(rank_, shards_.size() > 1 ? layers_ahead : 0);
    for (const std::uint64_t end = expander.work() + round_work; expander.work() < end;) {
        const auto [words, clocks, rank, in_layer] = layers.take();
        if (words.empty()) {
            return;
        }
        const std::uint32_t number = layers.taken() - 1;
        expander.expand(words, {static_cast<StateId>(number * shards_.size() + index), rank,
                                layers.link_to(number).laps, clocks});
        if (program_.problem.has_cycles) {
            traps_.add(number, in_layer, expander.prospects());
        }
    }
}

void LayerSearch::look_for_trap() {
    const std::optional<Trap> trap = traps_.find(shards_[0].layers.inner_moves());
    shards_[0].layers.inner_moves().clear();
    const GoalId goal = program_.problem.deadlock;
    if (trap && trap->serves && !program_.is_relaxed) {
        endless_loop_ = trap->serves;
    } else if (trap && goal != none && is_reached_.emplace(goal, none, none).second) {
        report({.link = {trap->state}, .goal = goal, .is_trap = true});
    }
}

/// Walks get a tenth of the work at first, and later a fiftieth.
void LayerSearch::walk() {
    constexpr std::uint64_t early_work = 100'000;
    while (walking_work_ < std::max(std::min(work() / 10, early_work), work() / 50)) {
        const std::uint64_t before = work();
        if (std::optional<ReachedGoal> reached = walker_.walk()) {
            reached_goals_.push_back(std::move(*reached));
        }
        walking_work_ += 1 + work() - before;
    }
}

bool LayerSearch::advance(bool in_parallel) {
    // Less is not worth waking another core for.
    constexpr std::uint64_t least_parallel_work = 10;
    if (next_rank_ == no_rank) {
        return false;
    }
    check_memory();
    rank_ = next_rank_;
    const std::uint64_t before = work();
    if (in_parallel && last_work_ >= least_parallel_work) {
        tbb::parallel_for(
            std::size_t{0}, shards_.size(), [this](std::size_t index) { run_shard(index); },
            tbb::static_partitioner());
    } else {
        for (std::size_t index = 0; index < shards_.size(); ++index) {
            run_shard(index);
        }
    }
    // Layers can be large and small in alternation.
    last_work_ = std::max(work() - before, last_work_ / 2);
    next_rank_ = deliver();
    if (program_.problem.has_cycles && next_rank_ != rank_) {
        look_for_trap();
    }
    if (program_.reductions.walks && !program_.looks_ahead && next_rank_ != no_rank) {
        walk();
    }
    return true;
}

}  // namespace plait::search
