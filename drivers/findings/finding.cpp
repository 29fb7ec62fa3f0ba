#include "drivers/findings/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "drivers/findings/narrator.hpp"
#include "drivers/findings/steps.hpp"

namespace plait::drivers {
namespace {

using runtime::EventRecord;
using runtime::Remark;
using runtime::Role;
using runtime::ViolationKind;

/// A load of undefined bits fails after it was recorded, so it is the trace's last event.
std::vector<Remark> remarks_with_failed_load(const runtime::Trace& trace) {
    std::vector<Remark> remarks(trace.remarks.begin(), trace.remarks.end());
    if (trace.outcome.violation == ViolationKind::uninitialized_read && !trace.events.empty()) {
        const EventRecord& last = trace.events.back();
        for (Remark& remark : remarks) {
            if (remark.thread == last.thread && remark.site == last.site) {
                remark.event = trace.events.size() - 1;
            }
        }
    }
    return remarks;
}

}  // namespace

Finding make_finding(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full) {
    const std::vector<Remark> remarks = remarks_with_failed_load(trace);
    runtime::Trace linked = trace;
    linked.remarks = remarks;
    const TraceNames names(linked, sites);
    Finding finding;
    finding.kind = trace.outcome.violation;
    finding.message = narrate_ending(names).text;
    if (finding.message.empty()) {
        finding.message = meaning_of(finding.kind);
    }
    finding.notes = narrate_remarks(names);
    finding.passed = narrate_passed_violations(names);
    finding.threads = names.threads();
    const Interplay interplay = interplay_of(linked);
    finding.steps = steps_of(names, interplay, full);
    finding.overtakings = overtakings_of(names, interplay);
    std::ranges::move(narrate_last_steps(names), std::back_inserter(finding.steps));
    return finding;
}

std::string signature_of(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    const TraceNames names(trace, sites);
    std::set<std::string> lines;
    for (const Remark& remark : trace.remarks) {
        if (remark.role != Role::holds) {
            lines.insert(
                names.sites().location(names.origin(remark.context, remark.site).site).text());
        }
    }
    return fmt::format("{} at {}", name_of(trace.outcome.violation), fmt::join(lines, " and "));
}

Note explain_ending(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    return narrate_ending(TraceNames(trace, sites));
}

}  // namespace plait::drivers
