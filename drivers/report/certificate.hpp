#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "drivers/report/report.hpp"
#include "drivers/system/watchdog.hpp"

namespace plait::drivers {

/// Puts the closing formula and a proof that it is unsatisfiable into `folder`: both, or neither.
/// There is no formula if no goal was left for the solver. Throws Refusal or Interrupted.
Certificate write_certificate(const std::optional<std::string>& formula,
                              const std::filesystem::path& folder, Watchdog& watchdog);

}  // namespace plait::drivers
