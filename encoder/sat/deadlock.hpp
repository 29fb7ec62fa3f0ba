#pragma once

#include "encoder/sat/coherence.hpp"
#include "encoder/sat/locks_before.hpp"

namespace plait::encoder {

/// A deadlock or livelock is just a cut: the store buffers are empty, and each thread has ended,
/// was never created, is next at a step that the final state blocks, or has stuttered on final
/// values.
void encode_deadlock(Formula& formula, LocksBefore& locks, CoherenceOrder& coherence);

}  // namespace plait::encoder
