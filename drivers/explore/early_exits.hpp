#pragma once

#include <vector>

#include "drivers/explore/exploration.hpp"
#include "encoder/analysis/static_order.hpp"

namespace plait::drivers {

/// The exits of a complete graph, except those before which every path joins every other thread.
std::vector<EarlyExit> early_exits(const runtime::EventGraph& graph,
                                   const encoder::StaticOrder& order);

}  // namespace plait::drivers
