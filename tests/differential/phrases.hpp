#pragma once

#include <vector>

#include "tests/differential/vocabulary.hpp"

namespace plait::differential {

/// A few statements that make sense together in one thread.
Block some_phrase(Vocabulary& words);

/// One that does not return, since main has to reach its end, where the outcome is.
Block main_phrase(Vocabulary& words);

/// Waits until `lvalue` is not 0.
Block await_nonzero(Vocabulary& words, const Lvalue& lvalue);

/// For some of `threads`: a store, perhaps a phrase, and a load of the next thread's variable.
std::vector<Block> overtaking_ring(Vocabulary& words, int threads);

/// Blocks for `threads` different threads, or fewer, which cooperate as `feature` suggests. Empty
/// if the feature needs no cooperation.
std::vector<Block> some_protocol(Vocabulary& words, Feature feature, int threads);

}  // namespace plait::differential
