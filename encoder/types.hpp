#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include "runtime/graph/event_graph.hpp"

namespace plait::encoder {

using runtime::Address;
using runtime::Bits;
using runtime::Buffering;
using runtime::ContextId;
using runtime::EventGraph;
using runtime::EventKind;
using runtime::Few;
using runtime::MemoryOrder;
using runtime::Node;
using runtime::NodeId;
using runtime::Operator;
using runtime::TermId;
using runtime::Terms;
using runtime::ThreadId;

/// A node's index in its thread's linear order.
using Position = std::uint32_t;
using CellId = std::uint32_t;

inline constexpr std::uint32_t none = ~std::uint32_t{0};
/// In place of the one thread that does something.
inline constexpr ThreadId several = none - 1;

}  // namespace plait::encoder
