#pragma once

#include <vector>

#include "search/search.hpp"

namespace plait::search {

/// The moves to a reached goal, and for a goal step the one that gets there.
///
/// The search swaps ids between moves. Here each swap is applied to the moves before it instead, so
/// that the way can be taken from the start. That works if the threads start out alike.
///
/// For a goal step, `finder` is the class that gets there: the reached goal's own, or one of its
/// family.
std::vector<Link> straighten(Search& search, const ReachedGoal& reached, ClassId finder);

}  // namespace plait::search
