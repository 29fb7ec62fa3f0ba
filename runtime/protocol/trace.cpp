#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

void extend(Tables& tables, const Trace& trace) {
    tables.placements.insert(tables.placements.end(), trace.placements.begin(),
                             trace.placements.end());
    tables.threads.insert(tables.threads.end(), trace.threads.begin(), trace.threads.end());
}

Schedule schedule_of(const RunRequest& request, const Trace& trace) {
    Schedule schedule{.settings = request.schedule.settings,
                      .tables = request.schedule.tables,
                      .turns = {trace.turns.begin(), trace.turns.end()},
                      .choices = {trace.choices.begin(), trace.choices.end()},
                      .lags = {trace.lags.begin(), trace.lags.end()},
                      .inputs = {trace.inputs.begin(), trace.inputs.end()}};
    extend(schedule.tables, trace);
    return schedule;
}

}  // namespace plait::runtime
