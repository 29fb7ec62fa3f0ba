#pragma once

#include "drivers/cli/options.hpp"
#include "drivers/report/report.hpp"

namespace plait::drivers {

/// Writes the coverage reports, the event graph and the formula, as far as `report` has them, and
/// notes there which are missing. Refuses if a file cannot be written.
void write_result_files(const Options& options, Report& report);

}  // namespace plait::drivers
