#pragma once

#include <optional>
#include <string_view>

#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// As in "data-race".
std::string_view name_of(runtime::ViolationKind kind);
/// A sentence that fits any violation of the kind.
std::string_view meaning_of(runtime::ViolationKind kind);
std::optional<runtime::ViolationKind> violation_kind_named(std::string_view name);

}  // namespace plait::drivers
