#pragma once

#include "runtime/protocol/schedule.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Steers a program with other memory orders and fences along a run that failed. Unlike the turns
/// of a schedule, its waypoints count no steps. A run that cannot follow them diverges.
struct FailingRun {
    runtime::RunRequest request;
};

FailingRun failing_run_of(const runtime::RunRequest& request, const runtime::Trace& trace);

}  // namespace plait::drivers
