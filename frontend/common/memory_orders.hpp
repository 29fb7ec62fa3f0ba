#pragma once

#include <cstdint>
#include <functional>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

enum class OrderUse : std::uint8_t { load, store, other };

/// Lowers `access` once for each order that `order`, a value such as `__ATOMIC_RELAXED`, can be.
Value with_order(Builder& builder, Value order, OrderUse kind, unsigned width,
                 const std::function<Value(plait_order)>& access);

}  // namespace plait::frontend
