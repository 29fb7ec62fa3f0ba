#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Adds the goals that find data races. Must come before slicing. Returns what
/// `track_happens_after` does, if that was needed.
std::vector<NodeId> add_race_goals(Problem& problem, const MemoryMap& memory);

}  // namespace plait::encoder
