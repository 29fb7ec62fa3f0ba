#pragma once

#include <string>
#include <vector>

#include "drivers/compile/build.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Runs `schedule` under gdb, and returns when the user quits. `trace` is the detailed one that it
/// has just given with `program`, and says where to stop.
void debug(const Recipe& recipe, const frontend::Program& program,
           const runtime::Schedule& schedule, const runtime::Trace& trace,
           const std::string& compiler, const std::vector<std::string>& gdb_arguments,
           Watchdog& watchdog);

}  // namespace plait::drivers
