#pragma once

#include <deque>
#include <set>
#include <tuple>

#include "search/expander.hpp"
#include "search/weak/walker.hpp"

namespace plait::search {

/// Visits the states of a problem, and notes each goal that it comes to once.
///
/// The states are split into shards by their hashes. In a round each shard takes in what the round
/// before has sent it, and expands some states of its lowest layers. Shards share only the tables
/// of local states, pages and wide values, so they can run side by side. A problem with cycles has
/// only one.
class Search {
public:
    /// Throws TooLarge.
    Search(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
           unsigned shards);

    /// Runs one round; false if no state is left. Throws TooLarge and RelaxationFailed.
    bool advance(bool in_parallel);
    /// In about microseconds.
    std::uint64_t work() const;
    std::uint64_t states() const;
    /// Whether only states in which race detection has selected an access are left.
    bool is_down_to_races() const { return rank_ >= selecting_rank; }
    /// How far the threads have come in the states that are next, from 0 to 1 or more.
    double depth() const;
    std::deque<ReachedGoal>& reached_goals() { return reached_goals_; }
    /// The marks for which merged clocks have not ruled a race out.
    std::set<SharedVariable> doubtful_marks() const;

    /// The back edge of a loop that went round too often to be followed.
    const std::optional<StepRef>& unbounded_loop() const {
        return shards_[0].expander.lap_limit().culprit();
    }
    /// That of the latest lap beyond `--unroll`.
    const std::optional<StepRef>& deep_loop() const {
        return shards_[0].expander.lap_limit().latest();
    }
    /// That of an endless loop which keeps the program from ending, though it gets through its
    /// waits.
    const std::optional<StepRef>& endless_loop() const { return endless_loop_; }
    bool has_used_blur() const { return shards_[0].expander.has_used_blur(); }

    const Program& program() const { return program_; }
    const Locals& locals() const { return locals_; }
    const Link& link_to(StateId state) const {
        return shards_[state % shards_.size()].layers.link_to(state / shards_.size());
    }
    /// Free for other uses between rounds.
    Machine& machine() { return shards_[0].expander.machine(); }
    Packer& packer() { return shards_[0].expander.packer(); }
    Shifter& shifter() { return shards_[0].expander.shifter(); }
    Expander& expander() { return shards_[0].expander; }
    IdSymmetry& id_symmetry() { return shards_[0].expander.id_symmetry(); }

private:
    struct Shard {
        Shard(Program& program, Locals& locals, Pages& pages, const Families& families,
              const ClockLayout& clock_layout, const LapLimit& lap_limit, std::size_t count)
            : expander(program, locals, pages, families, clock_layout, lap_limit, count),
              layers(program.is_relaxed && !program.problem.has_cycles, program.problem.has_cycles),
              inbox(count) {}

        Expander expander;
        Layers layers;
        /// By sender.
        std::vector<Arrivals> inbox;
    };

    /// Hands on what the last round has made, and returns the lowest rank that is left.
    std::uint64_t deliver();
    void run_shard(std::size_t index);
    void check_memory() const;
    void look_for_trap();
    void walk();

    Program program_;
    Locals locals_;
    Pages pages_;
    Families families_;
    ClockLayout clock_layout_;
    std::deque<Shard> shards_;
    std::optional<Walker> walker_;
    std::uint64_t walking_work_ = 0;
    Traps traps_;
    std::optional<StepRef> endless_loop_;
    std::uint64_t rank_ = 0;
    std::uint64_t next_rank_ = 0;
    /// Of the last round.
    std::uint64_t round_work_ = 0;

    std::deque<ReachedGoal> reached_goals_;
    /// A goal, or the class and step of one.
    std::set<std::tuple<GoalId, ClassId, StepId>> is_reached_;
};

}  // namespace plait::search
