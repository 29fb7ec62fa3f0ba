#pragma once

#include <string_view>

#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

/// Names the first part of `trace` that no run records, or is empty. If it is, every index in the
/// trace can be followed, and every flag and enumerator read.
std::string_view find_damage(const Trace& trace);

}  // namespace plait::runtime
