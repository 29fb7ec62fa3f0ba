#pragma once

#include <optional>

#include "search/search.hpp"
#include "search/witness/replay.hpp"

namespace plait::search {

/// The way to a reached goal, with a thread named for each move.
struct Path {
    std::vector<Segment> segments;
    /// The goal step, or the two accesses that race; empty for a deadlock.
    Few<StepRef, 2> ends;

    /// The same with two threads in each other's parts.
    Path swapped(ThreadId first, ThreadId second) const;
};

/// Empty if swaps of ids have led where no execution does. For `finder`, see `straighten`.
std::optional<Path> retrace(Search& search, const ReachedGoal& reached, ClassId finder);

}  // namespace plait::search
