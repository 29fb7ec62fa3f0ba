#pragma once

#include "tests/differential/generator.hpp"

namespace plait::differential {

/// Two threads that each store, call the library and load what the other stores. Under TSO, both
/// loads can miss the stores unless both calls are fences.
Program generate_store_buffering(Dice& dice, const Style& style);

}  // namespace plait::differential
