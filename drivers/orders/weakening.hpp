#pragma once

#include "drivers/orders/trials.hpp"
#include "drivers/report/report.hpp"

namespace plait::drivers {

/// Adds to the report of a verified program the weakest orders with which it still is. If the
/// limits end the search, the verdict becomes `incomplete`, and the patch has what was proved until
/// then.
void find_weakening(const Subject& subject, Watchdog& limits, Report& report);

}  // namespace plait::drivers
