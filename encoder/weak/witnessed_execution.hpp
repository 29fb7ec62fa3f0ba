#pragma once

#include <span>
#include <vector>

#include "encoder/prover.hpp"
#include "runtime/axioms/execution.hpp"

namespace plait::encoder {

namespace axioms = runtime::axioms;

/// The moves of a witness, as far as the memory model sees them.
struct WitnessedExecution {
    WitnessedExecution(const Problem& problem, std::span<const Move> moves);

    /// The key of an access has its weak location as the second part.
    std::vector<axioms::Event> events;
    /// By event.
    std::vector<std::size_t> move_of;
};

}  // namespace plait::encoder
