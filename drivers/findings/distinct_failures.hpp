#pragma once

#include <vector>

#include "drivers/explore/exploration.hpp"
#include "frontend/site.hpp"

namespace plait::drivers {

/// One failure for each kind and set of the user's lines, in the order found, and of those the one
/// whose run goes past the fewest others. docs/usage.md lists what is left out.
std::vector<const Failure*> distinct_failures(const std::vector<Failure>& failures,
                                              const frontend::SiteTable& sites);

}  // namespace plait::drivers
