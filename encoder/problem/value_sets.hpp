#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Finds the values that each cell can take whatever the order of the stores, and cuts off the
/// goals that no such value leads to. True if there were any; the problem must then be sliced.
///
/// Where stores depend on each other, as in `x = x + 1`, a value comes from a chain in which no
/// store occurs twice. So one round for each store finds them all. That is a counting argument,
/// which a SAT solver cannot make.
bool cut_off_impossible_goals(Problem& problem);

}  // namespace plait::encoder
