#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

void mark_tolerated(Problem& problem, const MemoryMap& memory);

/// Adds the goals that find data races. Must come after that, and before slicing. Returns what
/// `track_happens_after` does, if that was needed.
std::vector<NodeId> add_race_goals(Problem& problem, const MemoryMap& memory);

}  // namespace plait::encoder
