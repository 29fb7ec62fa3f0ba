#pragma once

#include <vector>

#include "tests/differential/vocabulary.hpp"

namespace plait::differential {

/// Blocks for `threads` different threads, or fewer, which wait for each other in loops.
std::vector<Block> some_waiting(Vocabulary& words, int threads);

}  // namespace plait::differential
