#pragma once

#include <optional>
#include <string_view>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

struct Modification {
    plait_update update;
    /// Gives the new value; for a minimum or maximum, whether the old one is the lesser.
    plait_operator op;
};

/// `name` is like `add` or `umax`.
std::optional<Modification> modification(std::string_view name, bool signed_values);

/// The value that the update leaves in memory.
Value modified(Builder& builder, Modification how, Value old, Value operand);

}  // namespace plait::frontend
