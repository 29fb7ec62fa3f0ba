#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Adds the goals that find data races. Must come before slicing. Returns the accesses that a
/// thread may select, if it had to track happens-after.
std::vector<NodeId> add_race_goals(Problem& problem, const MemoryMap& memory);

}  // namespace plait::encoder
