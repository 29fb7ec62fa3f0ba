#include "search/search.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace plait::search {

namespace {

constexpr std::size_t most_bytes = std::size_t{1400} << 20;
constexpr std::uint64_t work_per_microsecond = 150;
/// A shard's round is short enough for its successors to stay in the cache.
constexpr std::uint64_t most_round_work = 300 * work_per_microsecond;
/// Less is not worth waking another core for.
constexpr std::uint64_t least_parallel_work = 10 * work_per_microsecond;

}  // namespace

Search::Search(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
               unsigned shards)
    : program_(problem, reductions, relaxation),
      locals_(program_),
      pages_(program_),
      families_(relaxation.swaps_ids ? find_families(program_, pages_) : Families{}),
      clock_layout_(program_, families_) {
    const unsigned shard_count = problem.has_cycles ? 1 : shards;
    const LapLimit lap_limit(problem.settings.unroll, relaxation.goes_deep);
    for (unsigned index = 0; index < shard_count; ++index) {
        shards_.emplace_back(program_, locals_, pages_, families_, clock_layout_, lap_limit,
                             shard_count);
    }
    if (problem.is_weak()) {
        walker_.emplace(locals_, shards_[0].expander);
    }
    shards_[0].expander.send_start();
    next_rank_ = deliver();
}

std::uint64_t Search::work() const {
    std::uint64_t work = 0;
    for (const Shard& shard : shards_) {
        work += shard.expander.work();
    }
    return work / work_per_microsecond;
}

std::uint64_t Search::states() const {
    std::uint64_t states = 0;
    for (const Shard& shard : shards_) {
        states += shard.layers.taken();
    }
    return states;
}

double Search::depth() const {
    std::uint64_t last_rank = 0;
    for (const ThreadClass& thread_class : program_.classes) {
        last_rank += locals_.rank_of(thread_class, count(thread_class.code.blocks), 0) *
                     thread_class.members.size();
    }
    return static_cast<double>(rank_) / static_cast<double>(last_rank);
}

std::set<SharedVariable> Search::doubtful_marks() const {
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

void Search::check_memory() const {
    std::size_t bytes = locals_.bytes() + traps_.bytes() + pages_.bytes() + program_.values.bytes();
    for (const Shard& shard : shards_) {
        bytes += shard.layers.bytes() + shard.expander.bytes();
    }
    if (bytes > most_bytes) {
        throw TooLarge{};
    }
}

std::uint64_t Search::deliver() {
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
                reached_goals_.push_back(reached);
            }
        }
    }
    return lowest;
}

void Search::run_shard(std::size_t index) {
    auto& [expander, layers, inbox] = shards_[index];
    for (Arrivals& arrivals : inbox) {
        layers.add(arrivals);
    }
    // Many layers are too small to share evenly, so a shard goes on to later ones. Those are kept
    // until all before them are done, and each state is still expanded once.
    constexpr unsigned layers_ahead = 6;
    layers.advance_to(rank_, shards_.size() > 1 ? layers_ahead : 0);
    for (const std::uint64_t end = expander.work() + most_round_work; expander.work() < end;) {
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

void Search::look_for_trap() {
    const std::optional<Trap> trap = traps_.find(shards_[0].layers.inner_moves());
    shards_[0].layers.inner_moves().clear();
    const GoalId goal = program_.problem.deadlock;
    if (trap && trap->serves && !program_.is_relaxed) {
        endless_loop_ = trap->serves;
    } else if (trap && goal != none && is_reached_.emplace(goal, none, none).second) {
        reached_goals_.push_back({.link = {trap->state}, .goal = goal, .is_trap = true});
    }
}

/// Walks get a tenth of the work at first, and later a fiftieth.
void Search::walk() {
    constexpr std::uint64_t early_work = 100'000;
    while (walking_work_ < std::max(std::min(work() / 10, early_work), work() / 50)) {
        const std::uint64_t before = work();
        if (std::optional<ReachedGoal> reached = walker_->walk()) {
            reached_goals_.push_back(std::move(*reached));
        }
        walking_work_ += 1 + work() - before;
    }
}

bool Search::advance(bool in_parallel) {
    if (next_rank_ == no_rank) {
        return false;
    }
    check_memory();
    rank_ = next_rank_;
    const std::uint64_t before = work();
    if (in_parallel && round_work_ * work_per_microsecond >= least_parallel_work) {
        tbb::parallel_for(
            std::size_t{0}, shards_.size(), [this](std::size_t index) { run_shard(index); },
            tbb::static_partitioner());
    } else {
        for (std::size_t index = 0; index < shards_.size(); ++index) {
            run_shard(index);
        }
    }
    // Layers can be large and small in alternation.
    round_work_ = std::max(work() - before, round_work_ / 2);
    next_rank_ = deliver();
    if (program_.problem.has_cycles && next_rank_ != rank_) {
        look_for_trap();
    }
    if (walker_ && next_rank_ != no_rank) {
        walk();
    }
    return true;
}

}  // namespace plait::search
