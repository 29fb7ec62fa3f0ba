#pragma once

#include <set>

#include "encoder/analysis/memory_map.hpp"
#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"

namespace plait::encoder {

/// Accesses of different sizes contend for the same bytes, and an interleaving may not do.
/// RC11 says nothing of that.
struct MixedSizes {
    NodeId access;
};

/// Gives a freshly lowered problem its weak locations, and its steps their exposures. Returns the
/// stores that must keep an iteration from being a stutter. Throws MixedSizes.
std::set<NodeId> add_weak_locations(Problem& problem, const MemoryMap& memory,
                                    const Reductions& reductions);

}  // namespace plait::encoder
