#include "drivers/report/verdicts.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "drivers/explore/value_bounds.hpp"
#include "drivers/findings/source_map.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/system/process.hpp"
#include "drivers/system/text.hpp"
#include "runtime/graph/event_graph.hpp"

namespace plait::drivers {
namespace {

using runtime::CutReason;
using runtime::Ending;

/// "file:line: text", and the location joins those that the report lists.
std::string at(const Location& location, std::string_view text, Report& report) {
    if (!location.known()) {
        return std::string(text);
    }
    if (std::ranges::count(report.locations, location.text(), &Location::text) == 0) {
        report.locations.push_back(location);
    }
    return fmt::format("{}: {}", location.text(), text);
}

std::string describe(CutReason reason, std::uint32_t unroll) {
    switch (reason) {
        case CutReason::loop:
            return fmt::format("this loop can go past {}; bound it, or raise --unroll",
                               counted(unroll, "iteration"));
        case CutReason::endless_loop:
            return fmt::format("this loop has no exit, and was followed for {} (--unroll)",
                               counted(unroll, "iteration"));
        case CutReason::recursion:
            return fmt::format(
                "this recursion can go past a depth of {}; bound it, or raise --unroll", unroll);
        case CutReason::laps:
            return "this loop keeps changing values that matter, and was not followed to an end; "
                   "bound it, lower a limit of more than some thousand laps, or raise --unroll";
        case CutReason::never_ends:
            return "this loop has no exit of its own, so the program may never end; bound it, so "
                   "that a thread which waits for good can be told from one that is just not done";
        case CutReason::values:
            return fmt::format(
                "an input gives an address, size, callee or floating-point operand here more than "
                "{} values; narrow its range, or raise --unroll",
                ValueBounds::most_learned_values(unroll));
        case CutReason::step_limit: break;
    }
    return "a thread reached the limit on the length of one run here; make the test smaller";
}

/// One line for each bound.
std::vector<std::string> describe(const std::vector<ReachedBound>& bounds, const SourceMap& sites,
                                  Report& report) {
    std::vector<std::string> lines;
    for (const ReachedBound& bound : bounds) {
        std::string line = at(sites.location(sites.users_site(bound.where)),
                              describe(bound.reason, report.settings.unroll), report);
        if (std::ranges::find(lines, line) == lines.end()) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

void conclude_incomplete(const std::vector<std::string>& reasons, Report& report) {
    report.conclude(Verdict::incomplete, fmt::to_string(fmt::join(reasons, "\n  ")));
}

/// Only the search proves loops that change something while they wait.
bool is_kept_from_search(const Exploration& exploration) {
    return !exploration.wide_input.empty() &&
           (exploration.conclusion == Conclusion::too_large ||
            std::ranges::any_of(exploration.bounds, [](const ReachedBound& bound) {
                return bound.reason == CutReason::loop || bound.reason == CutReason::endless_loop;
            }));
}

std::vector<ReachedBound> bounds_in(const TraceNames& names) {
    std::vector<ReachedBound> bounds;
    for (const runtime::EventRecord& event : names.trace().events) {
        if (event.operation.kind == runtime::EventKind::cut) {
            bounds.push_back({event.operation.cut_reason, names.chain(event.context, event.site)});
        }
    }
    return bounds;
}

}  // namespace

void conclude_divergence(const Location& where, std::string_view detail, Report& report) {
    if (detail == runtime::uneven_ignoring) {
        report.conclude(Verdict::refused, at(where, detail, report));
        return;
    }
    const std::string what =
        fmt::format("the program did different things under one schedule: {}", detail);
    if (report.has_pure_functions) {
        report.conclude(Verdict::refused,
                        at(where, what + "; is every --pure function pure?", report));
    } else {
        report.conclude(Verdict::error, at(where, what + "; this is a fault in plait", report));
    }
}

void conclude_search(const Exploration& exploration, const frontend::SiteTable& site_table,
                     std::string_view interruption, Report& report) {
    const SourceMap sites(site_table);
    const Location where = sites.location(sites.users_site(exploration.where));
    if (exploration.conclusion == Conclusion::nondeterministic) {
        conclude_divergence(where, exploration.detail, report);
        return;
    }
    if (exploration.conclusion == Conclusion::mixed_sizes) {
        report.conclude(Verdict::refused,
                        at(where,
                           "this access contends with one of another size, and RC11 does not say "
                           "what that does; give them one size, or use --model sc or --model tso",
                           report));
        return;
    }
    std::vector<std::string> reasons;
    if (exploration.conclusion == Conclusion::too_large) {
        interruption = exploration.wide_input.empty()
                           ? "the state search ran out of memory; raise --memory-limit, add ranks, "
                             "or let the solver take over with --engine auto"
                           : "the state search gave up; with --engine auto the solver takes over";
    }
    if (exploration.conclusion == Conclusion::interrupted ||
        exploration.conclusion == Conclusion::too_large) {
        reasons.emplace_back(interruption.empty() ? "the search stopped early" : interruption);
        if (!exploration.long_loop.empty()) {
            reasons.push_back(at(sites.location(sites.users_site(exploration.long_loop)),
                                 "the schedule decides how often this loop goes round, and each "
                                 "time adds to the work; bound it, or make the test smaller",
                                 report));
        } else if (!exploration.detail.empty()) {
            const std::uint64_t goals = exploration.stats.open_goals;
            reasons.push_back(
                at(where,
                   fmt::format("still open: {}{}", exploration.detail,
                               goals > 1 ? ", and " + counted(goals - 1, "more goal") : ""),
                   report));
        }
    } else if (exploration.conclusion == Conclusion::vacuous) {
        reasons.emplace_back(
            report.settings.deadlocks && report.settings.livelocks
                ? "assumptions stop every run before the program ends, so nothing is proved"
                : "no run gets to the end of the program: each has a deadlock or livelock that "
                  "--ignore names, or an assumption stops it; no other violation was found");
    } else if (exploration.conclusion == Conclusion::unconfirmed) {
        reasons.emplace_back(
            "some loop seems to have no way out, but no run found inputs that keep to its "
            "assumptions; give plait_choose the range that they allow");
    } else if (exploration.conclusion != Conclusion::exhausted) {
        throw std::logic_error("a failed run was taken for the end of a search");
    }
    std::ranges::move(describe(exploration.bounds, sites, report), std::back_inserter(reasons));
    if (is_kept_from_search(exploration)) {
        reasons.push_back(at(sites.location(sites.users_site(exploration.wide_input)),
                             fmt::format("this input has more than {} values, so only the solver "
                                         "takes it, and that unrolls loops; narrow its range",
                                         runtime::most_enumerated_values),
                             report));
    }
    if (reasons.empty()) {
        report.verdict = Verdict::verified;
        if (!exploration.early_exits.empty()) {
            report.omissions.push_back(omission_of(exploration.early_exits, site_table));
        }
        if (report.settings.leaks) {
            std::ranges::move(omissions_of_leaks(exploration, site_table),
                              std::back_inserter(report.omissions));
        }
    } else {
        conclude_incomplete(reasons, report);
    }
}

void require_labels(const Exploration& exploration, const std::vector<frontend::Label>& labels,
                    Report& report) {
    if (exploration.conclusion != Conclusion::exhausted &&
        exploration.conclusion != Conclusion::vacuous) {
        return;
    }
    std::vector<std::string> reasons;
    if (!report.reason.empty()) {
        reasons.push_back(report.reason);
    }
    for (const frontend::Label& label : labels) {
        if (!exploration.labels.contains(runtime::label_key(label.text))) {
            reasons.push_back(at({label.place.file, label.place.line, 0, ""},
                                 fmt::format("no schedule{} reaches the label \"{}\"",
                                             exploration.bounds.empty() ? "" : " within the bounds",
                                             printable(label.name())),
                                 report));
            conclude_incomplete(reasons, report);
        }
    }
}

void explain_unfinished_run(const runtime::Trace& trace, const frontend::SiteTable& sites,
                            Report& report) {
    std::string text = "the first run had not yet created a thread";
    // The process was killed, perhaps while it wrote its last event.
    if (trace.events.size() >= 2) {
        const TraceNames names(trace, sites);
        const runtime::EventRecord& event = trace.events[trace.events.size() - 2];
        text = at(names.sites().location(names.origin(event.context, event.site).site),
                  fmt::format("the first run had not ended; {} was last seen here",
                              names.thread(event.thread)),
                  report);
    }
    report.reason += "\n  " + text;
}

void conclude_run(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full_trace,
                  Report& report) {
    report.output.assign(trace.output.begin(), trace.output.end());
    if (trace.outcome.ending == Ending::violation) {
        report.verdict = Verdict::violation;
        report.violations.push_back(make_finding(trace, sites, full_trace));
        report.violations.back().output = report.output;
        return;
    }
    const auto [where, why] = explain_ending(trace, sites);
    switch (trace.outcome.ending) {
        case Ending::completed: report.verdict = Verdict::verified; break;
        case Ending::refusal: report.conclude(Verdict::refused, at(where, why, report)); break;
        case Ending::overflow: report.conclude(Verdict::incomplete, at(where, why, report)); break;
        case Ending::diverged:
            report.conclude(Verdict::refused,
                            at(where,
                               fmt::format("the schedule does not fit the program{}{}; `plait "
                                           "check` makes a new one",
                                           why.empty() ? "" : ": ", why),
                               report));
            break;
        case Ending::stopped: {
            const TraceNames names(trace, sites);
            std::vector<std::string> reasons = describe(bounds_in(names), names.sites(), report);
            if (reasons.empty()) {
                reasons.emplace_back(report.settings.deadlocks && report.settings.livelocks
                                         ? "an assumption stopped the run before the program ended"
                                         : "an assumption, or a deadlock or livelock that is "
                                           "ignored, stopped the run");
            }
            conclude_incomplete(reasons, report);
            break;
        }
        case Ending::violation:
        case Ending::lost: throw std::logic_error("a lost run has no trace to report");
    }
}

void conclude_lost_run(int wait_status, Report& report) {
    const std::string what = "the checked program's process " + describe_end(wait_status);
    const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    if (signal == SIGKILL) {
        report.conclude(Verdict::incomplete, what + "; the machine may be out of memory");
    } else if (was_told_to_stop(wait_status)) {
        report.conclude(Verdict::incomplete, what);
    } else {
        report.conclude(Verdict::error, what + " in the middle of a run");
    }
}

}  // namespace plait::drivers
