#pragma once

#include "search/machine/machine.hpp"

namespace plait::search {

/// Whether another outcome of the transition leaves the thread and memory the same, and differs
/// only in having less in its views. Views only forbid, so whatever can follow this outcome can
/// follow that. So it is with a compare-and-swap that fails, on whichever store, or a poll that
/// finds an old flag.
bool is_dominated(const Program& program, Machine& machine, ClassId class_id,
                  const Transition& transition, const Outcome& outcome);

}  // namespace plait::search
