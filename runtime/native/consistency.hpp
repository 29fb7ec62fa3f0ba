#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

struct ForbiddenLag {
    TraceEvent event;
    std::string_view reason;
};

/// A run takes the lags that it is given. This asks afterwards whether the memory model allows
/// them.
std::optional<ForbiddenLag> find_forbidden_lag(std::span<const EventRecord> events);

}  // namespace plait::runtime
