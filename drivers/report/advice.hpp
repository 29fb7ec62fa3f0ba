#pragma once

#include "drivers/report/report.hpp"
#include "frontend/instrument.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Adds to the report of a run what may save the user from checking again and again.
void add_advice(const runtime::Trace& trace, const frontend::Program& program, Report& report);

}  // namespace plait::drivers
