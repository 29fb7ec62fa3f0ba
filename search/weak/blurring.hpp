#pragma once

#include <vector>

#include "search/weak/history.hpp"

namespace plait::search {

/// A loop that keeps storing makes a history longer with each lap, for as long as some thread could
/// still read the first of those stores. So once a location has more than `most_repeats` old stores
/// with the same values, the closest two and all between them become one *blur*: stores that may be
/// read in any order, any number of times, and that give only what each of their kind would.
///
/// That only takes away constraints, so the search keeps every execution. It may gain some, but
/// only by acting on a blurred store.
///
/// `survivors` says by id which store now stands for each.
void blur(History& history, std::uint32_t most_repeats, std::vector<std::uint32_t>& survivors);

}  // namespace plait::search
