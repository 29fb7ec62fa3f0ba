#pragma once

#include <optional>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// The `width`-bit result of `instruction`, if that is a constant or one of its operands.
std::optional<Value> fold(const Instruction& instruction, unsigned width);

}  // namespace plait::frontend
