#pragma once

#include <span>
#include <vector>

#include "drivers/findings/source_map.hpp"
#include "frontend/operands.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Where the memory, mutex or library object of an event starts.
runtime::Address subject_of(const runtime::EventRecord& event);

/// The routes by which the source came to that address: one in the user's innermost function, and
/// one more for each caller that handed it down. `chain` is the event's, and starts at a user's
/// site.
std::vector<const frontend::Route*> routes_to(const SourceMap& sites,
                                              const runtime::EventRecord& event,
                                              std::span<const runtime::SiteId> chain);

}  // namespace plait::drivers
