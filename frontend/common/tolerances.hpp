#pragma once

#include <vector>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Fills `Module::tolerated` from the suppressions and the functions' attributes. Returns those,
/// and the annotations for ThreadSanitizer that the program calls.
std::vector<Tolerance> mark_tolerances(Module& module,
                                       const std::vector<Suppression>& suppressions);

}  // namespace plait::frontend
