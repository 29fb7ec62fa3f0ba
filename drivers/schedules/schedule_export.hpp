#pragma once

#include <filesystem>
#include <vector>

#include "drivers/compile/build.hpp"
#include "drivers/schedules/schedule_file.hpp"

namespace plait::drivers {

/// The file for a run of `schedule` that left the detailed `trace`, to be kept in `folder`.
ScheduleFile schedule_file_of(const runtime::Schedule& schedule, const runtime::Trace& trace,
                              const Recipe& recipe, const frontend::Program& program,
                              const std::filesystem::path& folder);

/// Writes those of `runs` that together do all that any of them does, in place of an earlier export
/// to `folder`. Returns how many.
std::size_t export_schedules(const std::vector<runtime::Schedule>& runs, const Recipe& recipe,
                             const BuiltProgram& built, const std::filesystem::path& folder,
                             Watchdog& watchdog);

}  // namespace plait::drivers
