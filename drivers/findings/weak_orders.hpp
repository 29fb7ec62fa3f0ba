#pragma once

#include <map>
#include <string_view>

#include "drivers/findings/trace_names.hpp"

namespace plait::drivers {

/// As in "acq_rel"; empty for a plain access.
std::string_view name_of(runtime::MemoryOrder order);

/// That of a failure, for an update that did not write.
runtime::MemoryOrder order_taken(const runtime::EventRecord& event);

/// Atomic accesses of the user's, each with a stronger order.
using NeededOrders = std::map<runtime::TraceEvent, runtime::MemoryOrder>;

/// With these orders, the earlier access of the trace's race would happen before the later one, and
/// none of them can be spared. Empty if no orders would do that, or if there is no race.
NeededOrders orders_against_race(const TraceNames& names);

}  // namespace plait::drivers
