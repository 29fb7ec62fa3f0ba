#pragma once

#include <vector>

#include "drivers/orders/trials.hpp"
#include "drivers/report/order_changes.hpp"

namespace plait::drivers {

/// Looks for stronger orders, or new fences, with which the program is verified and of which none
/// can be spared. Gives what it has at the limits, and throws nothing.
Repair find_repair(const Subject& subject, const std::vector<FailingRun>& failing_runs,
                   Watchdog& limits);

}  // namespace plait::drivers
