#pragma once

#include <deque>
#include <set>
#include <tuple>

#include "search/search.hpp"
#include "search/walker.hpp"

namespace plait::search {

/// Visits states one by one, in layers.
///
/// The states are split into shards by their hashes. In a round each shard takes in what the round
/// before has sent it, and expands some states of its lowest layers. Shards share only the tables
/// of local states, pages and wide values, so they can run side by side. A problem with cycles has
/// only one.
class LayerSearch final : public Search {
public:
    /// Throws TooLarge.
    LayerSearch(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
                unsigned jobs);

    bool advance(bool in_parallel) override;
    std::uint64_t states() const override;
    bool is_down_to_races() const override { return rank_ >= selecting_rank; }
    std::set<SharedVariable> doubtful_marks() const override;

private:
    struct Shard {
        Expander& expander;
        Layers layers;
        /// By sender.
        std::vector<Arrivals> inbox;
    };

    std::uint64_t own_work() const override { return 0; }
    std::size_t own_bytes() const override;
    std::uint64_t frontier_rank() override { return rank_; }

    /// Hands on what the last round has made, and returns the lowest rank that is left.
    std::uint64_t deliver();
    void report(ReachedGoal reached);
    const Link& link_to(StateId state) const {
        return shards_[state % shards_.size()].layers.link_to(state / shards_.size());
    }
    void run_shard(std::size_t index);
    void look_for_trap();
    void walk();

    std::deque<Shard> shards_;
    Walker walker_;
    std::uint64_t walking_work_ = 0;
    Traps traps_;
    std::uint64_t rank_ = 0;
    std::uint64_t next_rank_ = 0;
    /// Of the last round.
    std::uint64_t last_work_ = 0;
    /// A goal, or the class and step of one.
    std::set<std::tuple<GoalId, ClassId, StepId>> is_reached_;
};

}  // namespace plait::search
