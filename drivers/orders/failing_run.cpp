#include "drivers/orders/failing_run.hpp"

#include <vector>

namespace plait::drivers {

using runtime::EventKind;
using runtime::EventRecord;

FailingRun failing_run_of(const runtime::RunRequest& request, const runtime::Trace& trace) {
    std::vector<runtime::PointKey> contexts(trace.contexts.size());
    for (std::size_t index = 1; index < contexts.size(); ++index) {
        const runtime::ContextRecord& context = trace.contexts[index];
        contexts[index] = runtime::context_key(contexts[context.parent], context.site, context.kind,
                                               context.index);
    }
    FailingRun run;
    runtime::Schedule& schedule = run.request.schedule;
    schedule.settings = request.schedule.settings;
    schedule.settings.ends_at_violation = 0;
    schedule.tables = request.schedule.tables;
    extend(schedule.tables, trace);
    for (const EventRecord& event : trace.events) {
        const EventKind kind = event.operation.kind;
        if (event.blocked || kind == EventKind::fence ||
            !(is_step(kind) || kind == EventKind::choice || kind == EventKind::input)) {
            continue;
        }
        const bool commits = kind == EventKind::commit;
        const EventRecord& named = commits ? trace.events[event.issue] : event;
        run.request.waypoints.push_back(
            {.actor = {event.thread, commits},
             .point = runtime::point_key(contexts[named.context], named.site, named.ordinal),
             .value = event.read,
             .issues = event.operation.buffering == runtime::Buffering::buffered,
             .lag = event.lag});
    }
    return run;
}

}  // namespace plait::drivers
