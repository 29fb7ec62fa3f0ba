#pragma once

#include <chrono>
#include <deque>
#include <set>
#include <tuple>

#include "search/search.hpp"
#include "search/team/courier.hpp"

namespace plait::search {

/// Visits states one by one, in layers.
///
/// The states are split into shards by their hashes. In a round each shard takes in what the round
/// before has sent it, and expands some states of its lowest layers. The shards of one process
/// share only the tables of local states, pages and wide values, so they can run side by side.
/// After each round every process tells every other where it stands, and so all know whether a
/// layer is done.
class LayerSearch final : public Search {
public:
    /// Throws TooLarge. If there is a team, the leader needs a `SearchLease`.
    LayerSearch(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
                const Resources& resources);

    /// For the leader.
    bool advance(bool in_parallel) override;
    std::uint64_t states() const override { return own_states() + others_.states; }
    bool is_down_to_races() const override { return rank_ >= selecting_rank; }
    std::set<SharedVariable> doubtful_marks() const override;

    /// All processes call these together.
    void run_round(bool in_parallel);
    void trace_ways(std::span<ReachedGoal> goals);

private:
    using Clock = std::chrono::steady_clock;

    /// Which `SearchFailure` a round has ended in.
    enum class Failure : std::uint8_t { nothing, too_large, relaxation, clock_matters, unsuited };

    /// Where a process stands after a round, or several together.
    struct Standing {
        std::uint64_t next_rank = no_rank;
        std::uint64_t states = 0;
        std::uint64_t work = 0;
        /// Of the process that has the most.
        std::size_t bytes = 0;
        Caveats caveats = {};
        bool has_inner_moves = false;
        Failure failure = Failure::nothing;

        void add(const Standing& other);
    };

    struct Shard {
        Expander& expander;
        Layers layers;
        Courier courier;
        /// By the job that has sent them.
        std::vector<Arrivals> inbox;
        /// For the shards of other processes, by shard; and from them.
        std::vector<Parcel> exports;
        std::vector<Words> imports = {};
        Arrivals unpacked = {};
    };

    std::uint64_t own_work() const override { return others_.work; }
    std::size_t own_bytes() const override;
    std::uint64_t frontier_rank() override { return rank_; }
    std::uint64_t own_states() const;

    void announce(Errand errand);
    Failure run_shards(bool in_parallel);
    /// Without a `deadline`, it does a round's work.
    void run_shard(std::uint32_t job, std::optional<Clock::time_point> deadline);
    void take_in(Shard& shard) const;
    void expand(std::uint32_t job, std::optional<Clock::time_point> deadline);
    void walk();

    Standing deliver_within_process();
    Standing deliver_to_others(const Standing& own);
    void put_news(Parcel& parcel);
    void take_news(ParcelReader& reader);
    void note_goal(ReachedGoal reached);
    void look_for_trap();

    Method method_;
    Team lone_process_;
    Team& team_;
    std::uint32_t fingerprint_;
    std::deque<Shard> shards_;
    std::uint64_t walking_work_ = 0;
    Traps traps_;
    std::uint64_t rank_ = 0;
    /// Of all processes, and of all but this one.
    Standing all_;
    Standing others_;
    /// Of the last round.
    std::uint64_t last_work_ = 0;
    /// By process: what it has sent, which the shards' imports point into.
    std::vector<Parcel> parcels_;
    std::size_t shared_values_;
    std::set<SharedVariable> others_doubts_;
    /// A goal, or the class and step of one.
    std::set<std::tuple<GoalId, ClassId, StepId>> is_reached_;
    /// Those of the last round, which have no ways yet.
    std::vector<ReachedGoal> new_goals_;
};

}  // namespace plait::search
