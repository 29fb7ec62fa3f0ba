#pragma once

#include <optional>
#include <vector>

#include "encoder/prover.hpp"
#include "encoder/sat/locks_before.hpp"

namespace plait::encoder {

/// Puts the reached points of the last model in a sequence that keeps critical sections apart. If
/// it finds none, it separates the sections that were in the way, and the solver must try again.
std::optional<std::vector<Point>> sequence_of(Formula& formula, LocksBefore& locks,
                                              const solver::Order::Precedence& precedence);

struct DecodedModel {
    Witness witness;
    /// The witness ends at this write, since what follows it in the model is not real.
    std::optional<StepRef> misfit;
};

/// The witness ends in at most one race or deadlock, and not in one that is `struck`.
DecodedModel decode(Formula& formula, const std::vector<Point>& sequence,
                    const std::vector<bool>& struck);

}  // namespace plait::encoder
