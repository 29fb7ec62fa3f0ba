#pragma once

#include "encoder/types.hpp"

namespace plait::search {

// The search works on the encoder's problem, and speaks in its terms.
using namespace encoder;

/// A word that threads share: a cell, a mutex, the arrivals at a round, or what stands for a weak
/// location or a race goal.
using SharedVariable = std::uint32_t;

/// What is thrown when a search cannot go on as it is set up.
struct SearchFailure {};

/// The search needs more memory than it may take.
struct TooLarge : SearchFailure {};

}  // namespace plait::search
