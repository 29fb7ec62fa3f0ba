#pragma once

#include "drivers/explore/exploration.hpp"
#include "drivers/report/report.hpp"
#include "frontend/site.hpp"

/// Says in `report` what the end of a search or a run means.
namespace plait::drivers {

/// For two runs that differed under one schedule. Only native code can be to blame besides plait.
void conclude_divergence(const Location& where, std::string_view detail, Report& report);

/// For an exploration in which no run failed. `interruption` is what ended it early, if anything.
void conclude_search(const Exploration& exploration, const frontend::SiteTable& sites,
                     std::string_view interruption, Report& report);

/// Adds to the reason where the run was that the end of the search cut short.
void explain_unfinished_run(const runtime::Trace& trace, const frontend::SiteTable& sites,
                            Report& report);

/// For one detailed run that was not lost.
void conclude_run(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full_trace,
                  Report& report);

/// For a run whose process died without saying why.
void conclude_lost_run(int wait_status, Report& report);

/// After `conclude_search`: a search that is done must have passed each `plait_reachable`.
void require_labels(const Exploration& exploration, const std::vector<frontend::Label>& labels,
                    Report& report);

}  // namespace plait::drivers
