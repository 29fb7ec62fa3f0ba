#pragma once

#include "tests/differential/dice.hpp"
#include "tests/differential/rc11/litmus.hpp"

namespace plait::differential::rc11 {

/// A test of the catalogue, a random cycle of accesses or a few random threads, with some changes.
Litmus generate_litmus(Dice& dice);

}  // namespace plait::differential::rc11
