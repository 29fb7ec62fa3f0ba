#pragma once

#include "encoder/sat/coherence.hpp"

namespace plait::encoder {

/// If RC11 forbids the model's moves, adds a clause against all that it forbids for the same
/// reason, and returns true. Happens-before needs no literals then (Haas, Meyer and Ponce de Leon,
/// OOPSLA 2022).
bool forbid_inconsistency(Formula& formula, CoherenceOrder& coherence, std::span<const Move> moves);

}  // namespace plait::encoder
