#include "drivers/report/advice.hpp"

#include <algorithm>

#include "drivers/findings/source_map.hpp"

namespace plait::drivers {
namespace {

/// The option helps only if it makes both accesses atomic.
bool races_on_volatile(const runtime::Trace& trace, const SourceMap& sites) {
    unsigned plain_volatiles = 0;
    for (const runtime::Remark& remark : trace.remarks) {
        if ((remark.role != runtime::Role::culprit && remark.role != runtime::Role::rival) ||
            remark.event >= trace.events.size() ||
            is_atomic(trace.events[remark.event].operation.order)) {
            continue;
        }
        if (!sites[remark.site].is_volatile) {
            return false;
        }
        ++plain_volatiles;
    }
    return plain_volatiles > 0;
}

}  // namespace

void add_advice(const runtime::Trace& trace, const frontend::Program& program, Report& report) {
    const runtime::Outcome& outcome = trace.outcome;
    if (outcome.ending == runtime::Ending::violation &&
        outcome.violation == runtime::ViolationKind::data_race &&
        races_on_volatile(trace, SourceMap(program.sites))) {
        const std::string note =
            "the race is on a volatile object; if the code uses volatile in place of atomics, "
            "check it with --volatile acquire-release, or with --volatile relaxed if it has fences";
        if (std::ranges::count(report.notes, note) == 0) {
            report.notes.push_back(note);
        }
    }
}

}  // namespace plait::drivers
