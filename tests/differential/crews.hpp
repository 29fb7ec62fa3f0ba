#pragma once

#include "tests/differential/generator.hpp"

namespace plait::differential {

/// A program whose main makes identical threads in a loop, and perhaps a few others. These are the
/// shapes that reductions for symmetry, sums, transactions and readers apply to, or nearly do.
Program generate_crew(Dice& dice, const Style& style);

}  // namespace plait::differential
