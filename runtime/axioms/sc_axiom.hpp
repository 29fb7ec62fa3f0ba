#pragma once

#include <optional>

#include "runtime/axioms/happens_before.hpp"

namespace plait::runtime::axioms {

/// A cycle of RC11's partial order on `seq_cst` events, among those from `first` up to `end`. They
/// must be coherent.
std::optional<Links> find_sc_cycle(Execution execution, const Coherence& coherence,
                                   const HappensBefore& order, Index first, Index end);

}  // namespace plait::runtime::axioms
