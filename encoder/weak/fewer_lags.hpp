#pragma once

#include <vector>

#include "encoder/prover.hpp"

namespace plait::encoder {

/// The moves of a witness, in an order in which an access lags only to break a cycle. A prover lets
/// accesses lag wherever that saves it work, and a reader would take each of those for the bug.
std::vector<Move> with_fewer_lags(const Problem& problem, const Witness& witness);

}  // namespace plait::encoder
