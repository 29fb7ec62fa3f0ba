#pragma once

#include "drivers/explore/exploration.hpp"
#include "encoder/problem/problem.hpp"
#include "search/team/team.hpp"

namespace plait::drivers {

/// For the leader: the helpers drop what they have, and work on this from now on.
void share_problem(const encoder::Problem& problem, const ExplorationOptions& options);

/// For the leader: returns once every helper has answered.
void call_roll(search::Team& team);

/// All that a helper does, until it is told to leave. `interrupted` is polled in long work.
void run_errands(search::Team& team, const std::function<bool()>& interrupted);

}  // namespace plait::drivers
