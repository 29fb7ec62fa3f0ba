#pragma once

#include "drivers/cli/options.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/watchdog.hpp"

/// Each command fills the report as it goes, so that what it knows survives a Refusal or an
/// interruption.
namespace plait::drivers {

/// `self` is how the user invoked plait, for the command that replays a violation.
void check(const Options& options, const std::string& self, Watchdog& watchdog, Report& report);

void replay(const Options& options, Watchdog& watchdog, Report& report);

}  // namespace plait::drivers
