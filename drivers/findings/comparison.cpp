#include "drivers/findings/comparison.hpp"

#include <fmt/format.h>

namespace plait::drivers {
namespace {

using Answer = Comparison::Answer;

/// Empty unless the run ended in a violation.
std::string violation_in(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    return trace.outcome.ending == runtime::Ending::violation ? signature_of(trace, sites) : "";
}

std::string why_undecided(const Exploration& exploration, const std::string& violation) {
    if (exploration.conclusion == Conclusion::interrupted ||
        exploration.conclusion == Conclusion::too_large) {
        return "was cut short";
    }
    if (exploration.conclusion == Conclusion::exhausted) {
        return "found nothing, but reached a bound";
    }
    return exploration.outcome.ending == runtime::Ending::violation
               ? "ends at another violation: " + violation
               : "could not go on; a check under that model says why";
}

}  // namespace

Comparison compare_with(runtime::MemoryModel model, Runner& runner, ExplorationOptions options,
                        const frontend::SiteTable& sites, runtime::Schedule schedule,
                        const std::string& signature) {
    const std::string_view name = is_interleaving(model) ? "SC" : "TSO";
    options.settings.model = schedule.settings.model = model;
    options.keep_going = false;
    // The same turns on the latest stores often fail alike, and that takes no search. But they may
    // then lead to another cycle than the one that has no way out.
    schedule.settings.is_trapped &= schedule.lags.empty();
    schedule.lags.clear();
    std::erase_if(schedule.turns, [](const runtime::Turn& turn) { return turn.actor.buffer; });
    try {
        if (violation_in(runner.run({.schedule = schedule, .waypoints = {}}), sites) == signature) {
            return {Answer::happens, "", 1};
        }
    } catch (const Interrupted&) {
        return {Answer::undecided, fmt::format("no time was left for a search under {}", name), 0};
    }

    std::string latest;
    bool seen = false;
    options.on_run = [&](const runtime::RunRequest&, const runtime::Trace& trace, bool,
                         const ExplorationStats&) {
        if (std::string violation = violation_in(trace, sites); !violation.empty()) {
            seen |= violation == signature;
            latest = std::move(violation);
        }
    };
    const Exploration exploration = explore(runner, options);
    const std::uint64_t executions = 1 + exploration.stats.executions;
    if (seen) {
        return {Answer::happens, "", executions};
    }
    if (exploration.bounds.empty() && (exploration.conclusion == Conclusion::exhausted ||
                                       exploration.conclusion == Conclusion::vacuous)) {
        return {Answer::never, "", executions};
    }
    return {Answer::undecided,
            fmt::format("the search under {} {}", name, why_undecided(exploration, latest)),
            executions};
}

}  // namespace plait::drivers
