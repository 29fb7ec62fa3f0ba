#include "drivers/findings/sc_comparison.hpp"

namespace plait::drivers {
namespace {

using Answer = ScComparison::Answer;

/// Empty unless the run ended in a violation.
std::string violation_in(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    return trace.outcome.ending == runtime::Ending::violation ? signature_of(trace, sites) : "";
}

std::string why_undecided(const Exploration& exploration, const std::string& violation) {
    if (exploration.conclusion == Conclusion::interrupted ||
        exploration.conclusion == Conclusion::too_large) {
        return "the search under SC was cut short";
    }
    if (exploration.conclusion == Conclusion::exhausted) {
        return "the search under SC found nothing, but reached a bound";
    }
    return exploration.outcome.ending == runtime::Ending::violation
               ? "the search under SC ends at another violation: " + violation
               : "the search under SC could not go on; --model sc says why";
}

}  // namespace

ScComparison compare_with_sc(Runner& runner, ExplorationOptions options,
                             const frontend::SiteTable& sites, runtime::Schedule schedule,
                             const std::string& signature) {
    options.settings.model = runtime::MemoryModel::sc;
    options.keep_going = false;
    // The same turns without store buffers often fail alike, and that takes no search.
    schedule.settings.model = options.settings.model;
    std::erase_if(schedule.turns, [](const runtime::Turn& turn) { return turn.actor.buffer; });
    try {
        if (violation_in(runner.run({.schedule = schedule, .waypoints = {}}), sites) == signature) {
            return {Answer::also_under_sc, "", 1};
        }
    } catch (const Interrupted&) {
        return {Answer::undecided, "no time was left for a search under SC", 0};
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
        return {Answer::also_under_sc, "", executions};
    }
    if (exploration.bounds.empty() && (exploration.conclusion == Conclusion::exhausted ||
                                       exploration.conclusion == Conclusion::vacuous)) {
        return {Answer::needs_tso, "", executions};
    }
    return {Answer::undecided, why_undecided(exploration, latest), executions};
}

}  // namespace plait::drivers
