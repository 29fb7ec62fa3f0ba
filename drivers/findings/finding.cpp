#include "drivers/findings/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "drivers/findings/narrator.hpp"
#include "drivers/findings/steps.hpp"
#include "drivers/findings/vocabulary.hpp"
#include "drivers/findings/weak_orders.hpp"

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

std::vector<NamedMemory> memory_named_in(const Vocabulary& words, const std::vector<Step>& steps) {
    constexpr std::size_t most_names = 1000;
    const runtime::Trace& trace = words.names.trace();
    std::vector<NamedMemory> named;
    std::set<std::string> seen;
    const auto add = [&](runtime::Address address) {
        if (const std::optional<NamedMemory> memory = words.memory.explain(address);
            memory && named.size() < most_names && seen.insert(memory->name).second) {
            named.push_back(*memory);
        }
    };
    for (const Remark& remark : trace.remarks) {
        add(remark.address);
    }
    for (const Step& step : steps) {
        const EventRecord& event = trace.events[step.event];
        add(has_address(event.operation.kind) ? event.address : 0);
        if (moves_pointer(words.names, event)) {
            add(static_cast<runtime::Address>(event.read));
            add(static_cast<runtime::Address>(event.written));
        }
    }
    return named;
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
    const Vocabulary words(names);
    const NeededOrders needed = orders_against_race(names);
    finding.notes = narrate_remarks(words);
    finding.weak_accesses = narrate_weak_accesses(words, needed);
    finding.passed = narrate_passed_violations(words);
    finding.threads = names.threads();
    finding.history = call_history_of(trace);
    if (finding.kind == ViolationKind::not_linearizable) {
        finding.message = explain(finding.history, finding.threads);
    }
    const Interplay interplay = interplay_of(linked);
    finding.steps = steps_of(words, interplay, needed, full);
    finding.overtakings = overtakings_of(words, interplay);
    finding.lags = lags_of(words);
    finding.inputs = inputs_of(words);
    finding.named_memory = memory_named_in(words, finding.steps);
    std::ranges::move(narrate_last_steps(words), std::back_inserter(finding.steps));
    return finding;
}

std::vector<StackedNote> weak_order_notes(const Finding& finding) {
    std::vector<StackedNote> notes(finding.weak_accesses.size());
    std::ranges::transform(finding.weak_accesses, notes.begin(), &WeakAccess::note);
    if (!notes.empty()) {
        notes.push_back({{},
                         fmt::format("With {}, the two accesses would be ordered in this run.",
                                     notes.size() == 1 ? "that" : "all of these")});
    }
    return notes;
}

std::vector<StackedNote> passed_notes(const Finding& finding) {
    std::vector<StackedNote> notes;
    notes.reserve(finding.passed.size());
    for (const auto& [culprit, rival] : finding.passed) {
        notes.push_back(
            {culprit.shown(), culprit.text + (rival ? " with " + rival->shown().text() : "")});
    }
    return notes;
}

std::vector<StackedNote> name_notes(const Finding& finding) {
    std::vector<StackedNote> notes;
    std::set<std::string> told;
    for (const auto& [name, note] : finding.named_memory) {
        std::vector<std::string> alike;
        for (const NamedMemory& other : finding.named_memory) {
            if (other.note.text == note.text && other.note.shown().text() == note.shown().text() &&
                told.insert(other.name).second) {
                alike.push_back(other.name);
            }
        }
        if (!alike.empty()) {
            notes.push_back(
                {note.shown(), fmt::format("{}: {}{}", fmt::join(alike, ", "),
                                           alike.size() > 1 ? "each " : "", note.text)});
        }
    }
    return notes;
}

std::vector<StackedNote> notes_with_callers(const Finding& finding) {
    constexpr std::size_t most_callers = 4;
    std::vector<StackedNote> notes = finding.notes;
    if (!notes.empty() && !is_stuck(finding.kind)) {
        const std::vector<Location>& stack = finding.notes.front().stack;
        for (std::size_t i = 1; i < std::min(stack.size(), most_callers + 1); ++i) {
            notes.insert(notes.begin() + i,
                         {stack[i], "from this call of " + stack[i - 1].function});
        }
    }
    return notes;
}

std::vector<Location> headline_locations(const Finding& finding) {
    const std::size_t count = finding.kind == ViolationKind::data_race ? 2 : 1;
    std::vector<Location> locations;
    for (std::size_t i = 0; i < std::min(count, finding.notes.size()); ++i) {
        locations.push_back(finding.notes[i].shown());
    }
    return locations;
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
