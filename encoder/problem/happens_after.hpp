#pragma once

#include <vector>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// The accesses to one cell of the memory map that may race.
using Suspects = std::vector<RaceGoal::Side>;

/// Finds races whose two accesses are never next at the same time, as where a relaxed flag orders
/// them. It rewrites the problem: a thread may select one of its suspect accesses; a ghost bit then
/// passes along program order and synchronises-with; and a conflicting access by a thread without
/// the bit is a goal. Selecting several only hides races, so nothing has to forbid it.
///
/// Returns the accesses that can change the ghosts without changing memory. An iteration in which
/// one does so sets the thread's selection cell, and must not count as a stutter.
std::vector<NodeId> track_happens_after(Problem& problem, const MemoryMap& memory,
                                        const std::vector<Suspects>& suspects);

}  // namespace plait::encoder
