#pragma once

#include "drivers/explore/exploration.hpp"
#include "drivers/findings/finding.hpp"

namespace plait::drivers {

/// Finds out whether a violation also happens under a stronger model. `schedule` led to it, and
/// `signature` is its `signature_of`. `options.interrupted` and the runner bound the effort.
Comparison compare_with(runtime::MemoryModel model, Runner& runner, ExplorationOptions options,
                        const frontend::SiteTable& sites, runtime::Schedule schedule,
                        const std::string& signature);

}  // namespace plait::drivers
