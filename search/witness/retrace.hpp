#pragma once

#include <optional>

#include "search/search.hpp"
#include "search/witness/replay.hpp"

namespace plait::search {

/// The way to a sighting, with a thread named for each move.
struct Itinerary {
    std::vector<Leg> legs;
    /// The goal step, or the two accesses that race; empty for a deadlock.
    Few<StepRef, 2> ends;

    /// The same with two threads in each other's parts.
    Itinerary swapped(ThreadId first, ThreadId second) const;
};

/// Empty if swaps of ids have led where no execution does. For `finder`, see `straighten`.
std::optional<Itinerary> retrace(Search& search, const Sighting& sighting, RoleId finder);

}  // namespace plait::search
