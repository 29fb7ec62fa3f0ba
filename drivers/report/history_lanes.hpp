#pragma once

#include <string>
#include <vector>

#include "drivers/findings/finding.hpp"

/// A finding's history of calls, with a lane for each thread and time running downwards.
namespace plait::drivers {

/// Printable lines.
std::vector<std::string> lanes_as_text(const Finding& finding);
std::string lanes_as_html(const Finding& finding);

}  // namespace plait::drivers
