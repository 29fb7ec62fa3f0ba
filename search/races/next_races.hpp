#pragma once

#include <vector>

#include "search/machine/machine.hpp"

namespace plait::search {

struct Racer {
    LocalId local = 0;
    /// Where the thread has to pause for the access to be next.
    StepId pause = 0;
    StepId access = 0;
};

/// Finds the races between accesses that are next in a state, or in regions that are.
class NextRaces {
public:
    struct Race {
        GoalId goal;
        Racer first;
        Racer second;
    };

    NextRaces(const Program& program, const Locals& locals, Machine& machine);

    /// For the machine's state. Only those nearest to it, since a race on the way to another could
    /// turn a thread away from that. It need not report the goals that `is_reached` has.
    const std::vector<Race>& find(const std::vector<bool>& is_reached);
    std::uint64_t work() const { return work_; }

private:
    struct Side {
        const RaceSide* access;
        const Group* group;
        StepId pause;
        /// How many pauses of its region come before it.
        std::uint32_t distance;
    };

    void add_sides(std::uint32_t index, const std::vector<bool>& is_reached);

    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    std::vector<Side> sides_;
    std::vector<Race> races_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
