#pragma once

#include <string>

#include "drivers/report/report.hpp"
#include "drivers/system/watchdog.hpp"

namespace plait::drivers {

/// Leaves the work to a fork, so that there is a report even if Clang or a prover crashes, if the
/// kernel ends it for want of memory, or if it overlooks the `watchdog`.
///
/// Returns true in that fork. The calling process exits with the fork's status if that delivered
/// its result. Otherwise it cleans up, concludes `report`, and returns false.
bool become_worker(Watchdog& watchdog, Report& report);

/// For the fork: why the `watchdog` stopped it, and at which stage if the search had not begun.
std::string describe_interruption(const Watchdog& watchdog);

/// For the fork: what the report is to say if the fork is lost.
void publish(const ExplorationStats& stats);

}  // namespace plait::drivers
