#pragma once

#include <vector>

#include "frontend/orders/knob.hpp"
#include "frontend/orders/source_text.hpp"

namespace plait::frontend {

/// Those of all the functions in these translation units, whether a run can reach them or not, in
/// the order of their places. The sites of their uses name the nodes of the syntax trees.
Knobs find_knobs(const std::vector<SourceText>& units);

}  // namespace plait::frontend
