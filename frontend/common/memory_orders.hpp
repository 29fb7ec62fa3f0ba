#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

enum class OrderUse : std::uint8_t { load, store, failure, other };

/// Lowers `access` once for each order that `order`, a value such as `__ATOMIC_RELAXED`, can be.
/// Refuses any that C forbids, since compilers differ: one strengthens it, one drops the access.
Value with_order(Builder& builder, Value order, OrderUse use, unsigned width,
                 const std::function<Value(plait_order)>& access);

/// Where the kind of operation is not known.
inline constexpr const char* forbidden_order_refusal =
    "this operation does not allow this memory order; a load cannot release, and a store cannot "
    "acquire";

bool is_order_refusal(const std::string& reason);

}  // namespace plait::frontend
