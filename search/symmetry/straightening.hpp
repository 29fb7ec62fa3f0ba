#pragma once

#include <vector>

#include "search/search.hpp"

namespace plait::search {

/// The moves to a sighting, and for a goal step the one that gets there.
///
/// The search swaps ids between moves. Here each swap is applied to the moves before it instead, so
/// that the way can be taken from the start. That works if the threads start out alike.
///
/// For a goal step, `finder` is the role that gets there: the sighting's own, or one of its family.
std::vector<Link> straighten(Search& search, const Sighting& sighting, RoleId finder);

}  // namespace plait::search
