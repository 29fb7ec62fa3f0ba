#pragma once

#include <optional>
#include <string>

#include "drivers/explore/exploration.hpp"
#include "frontend/site.hpp"

namespace plait::drivers {

struct SmallerHistory {
    /// Nothing if no fewer calls were found to have the violation.
    std::optional<runtime::Schedule> schedule;
    /// False if the search for one was cut short.
    bool is_smallest = true;
};

/// Checks the test of `failing` again with fewer calls, from one up, until it has the same
/// violation. `failing` must stay valid while `runner` runs.
SmallerHistory find_smaller_history(const runtime::Trace& failing, Runner& runner,
                                    ExplorationOptions options, const frontend::SiteTable& sites);

}  // namespace plait::drivers
