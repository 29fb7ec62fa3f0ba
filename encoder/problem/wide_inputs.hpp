#pragma once

#include <vector>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

inline bool is_wide_input(const Step& step) {
    return step.kind == StepKind::choice && step.target == any_value;
}

/// The node of some wide input that a goal depends on, or 0.
NodeId find_wide_input(const Problem& problem);

/// By cell: whether the bits of a wide input may flow into it. The values that runs have shown then
/// say nothing of its others.
std::vector<bool> cells_with_wide_inputs(const Problem& problem);

}  // namespace plait::encoder
