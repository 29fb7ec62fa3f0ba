#include "drivers/explore/run_log.hpp"

#include <algorithm>
#include <utility>

#include "drivers/system/scoped_timer.hpp"

namespace plait::drivers {

using runtime::Ending;
using runtime::Policy;

RunLog::RunLog(Runner& runner, const ExplorationOptions& options, Exploration& result)
    : runner_(runner),
      options_(options),
      result_(result),
      allows_cycles_(options.reductions.cycles && options.engine != Engine::sat),
      known_failures_(result.failures) {
    request_.schedule.settings = options.run_settings();
}

bool RunLog::judge(const runtime::Trace& trace) {
    const runtime::Outcome& outcome = trace.outcome;
    const bool violates = outcome.ending == Ending::violation;
    const bool raced = violates && outcome.provisional;
    last_run_failed_ = violates || !trace.passed.empty();
    last_run_took_inputs_ = !trace.inputs.empty();
    result_.labels.insert(trace.labels.begin(), trace.labels.end());
    has_completed_ |= outcome.ending == Ending::completed;
    if (options_.keep_going && outcome.ending != Ending::lost) {
        known_failures_.add_run(request_, trace);
        // A violation in the set-up is the only run that there is.
        if (violates && trace.events.empty()) {
            return true;
        }
    }
    if (outcome.ending == Ending::completed || outcome.ending == Ending::stopped ||
        (raced && has_provisional_race()) ||
        (options_.keep_going && violates && is_stuck(outcome.violation))) {
        return false;
    }
    if (outcome.ending == Ending::diverged) {
        result_.conclusion = Conclusion::nondeterministic;
        result_.detail = outcome.message();
        result_.where = call_chain(trace.contexts, trace.remarks[0].context, trace.remarks[0].site);
        return true;
    }
    result_.conclusion = Conclusion::run_failed;
    result_.outcome = outcome;
    result_.schedule = schedule_of(request_, trace);
    return !raced;
}

/// A bad address is a dead end in the graph, where another address at the same point is none.
bool RunLog::screen_new_sites(const runtime::Trace& trace) {
    std::vector<runtime::SiteId>& sites = request_.screened_sites;
    const std::size_t known = sites.size();
    for (const runtime::PassedViolation& passed : trace.passed) {
        const runtime::Remark& culprit = passed.culprit;
        const auto is_dead_end = [&](const runtime::EventRecord& event) {
            return event.operation.kind == runtime::EventKind::assumption_failed &&
                   event.site == culprit.site;
        };
        if ((passed.kind == runtime::ViolationKind::invalid_access ||
             passed.kind == runtime::ViolationKind::use_after_free) &&
            std::ranges::count(sites, culprit.site) == 0 &&
            std::ranges::any_of(trace.events, is_dead_end)) {
            sites.push_back(culprit.site);
        }
    }
    return sites.size() > known;
}

RunResult RunLog::run(const std::vector<runtime::Waypoint>& waypoints, bool at_random) {
    const ScopedTimer timer(result_.stats.running_seconds);
    prepare(waypoints, at_random);
    return record(runner_.run(request_));
}

RunResult RunLog::run_series(const std::vector<runtime::Waypoint>& waypoints, unsigned patience) {
    unsigned novel = 0;
    RunResult all;
    for (unsigned idle = 0; idle < patience + novel / 4 && !all.halt;) {
        const ScopedTimer timer(result_.stats.running_seconds);
        prepare(waypoints, true);
        const auto [growth, halt] = record(runner_.run_in_series(request_));
        all = {{all.growth.structure + growth.structure, all.growth.values + growth.values}, halt};
        const bool grew = growth.structure > 0;
        novel += grew;
        idle = grew ? 0 : idle + 1;
    }
    runner_.end_series();
    return all;
}

void RunLog::prepare(const std::vector<runtime::Waypoint>& waypoints, bool at_random) {
    const ExplorationStats& stats = result_.stats;
    request_.waypoints = waypoints;
    request_.seed = runtime::mix(options_.seed, stats.executions);
    request_.policy = !at_random                  ? Policy::fair
                      : stats.executions % 3 == 0 ? Policy::priority
                                                  : Policy::random;
}

RunResult RunLog::record(const runtime::Trace& trace) {
    ExplorationStats& stats = result_.stats;
    ++stats.executions;
    const auto report = [&](bool novel) {
        if (options_.on_run) {
            options_.on_run(request_, trace, novel, stats);
        }
    };
    if (judge(trace)) {
        report(true);
        return {.halt = Halt::concluded};
    }
    if (screen_new_sites(trace)) {
        report(true);
        extend(request_.schedule.tables, trace);
        restart();
        return {.halt = Halt::restarted};
    }
    runtime::Growth growth;
    try {
        growth = graph_.merge(trace);
    } catch (const runtime::Contradiction& contradiction) {
        result_.conclusion = Conclusion::nondeterministic;
        result_.detail = contradiction.what;
        result_.where = graph_.call_chain(contradiction.context, contradiction.site);
        return {.halt = Halt::concluded};
    }
    stats.events = graph_.node_limit() - 1;
    for (const runtime::EventRecord& event : trace.events) {
        if (event.operation.kind == runtime::EventKind::cut) {
            cut_sites_.insert(event.site);
        }
    }
    report(growth.structure > 0 || stats.executions == 1);
    extend(request_.schedule.tables, trace);
    request_.expected_steps = 0;
    for (const runtime::Turn& turn : trace.turns) {
        request_.expected_steps += turn.steps;
    }
    return {.growth = growth};
}

RunResult RunLog::run_into_trap(const std::vector<runtime::Waypoint>& waypoints) {
    request_.schedule.settings.is_trapped = true;
    // Some inputs may fail an assumption, which ends the run before it has gone round.
    constexpr unsigned most_tries = 64;
    RunResult result = run(waypoints, true);
    for (unsigned tries = 1;
         tries < most_tries && !result.halt && !last_run_failed_ && last_run_took_inputs_;
         ++tries) {
        result = run(waypoints, true);
    }
    request_.schedule.settings.is_trapped = false;
    return result;
}

void RunLog::restart() {
    graph_ = {};
    known_failures_.forget_goals();
}

bool RunLog::make_cyclic(const std::set<runtime::SiteId>& loops) {
    std::vector<runtime::SiteId>& cyclic = request_.schedule.tables.cyclic_loops;
    const std::size_t known = cyclic.size();
    for (const runtime::SiteId loop : loops) {
        if (allows_cycles_ && std::ranges::count(cyclic, loop) == 0) {
            cyclic.push_back(loop);
        }
    }
    if (cyclic.size() > known) {
        restart();
    }
    return cyclic.size() > known;
}

bool RunLog::give_up_cycles() {
    allows_cycles_ = false;
    if (std::exchange(request_.schedule.tables.cyclic_loops, {}).empty()) {
        return false;
    }
    restart();
    return true;
}

bool RunLog::raise_bound(runtime::SiteId site, std::uint64_t reached) {
    constexpr std::uint64_t factor = 8;
    if (cut_sites_.erase(site) == 0) {
        return false;
    }
    auto& bounds = request_.schedule.tables.raised_bounds;
    auto raised = std::ranges::find(bounds, site, &runtime::RaisedBound::site);
    if (raised == bounds.end()) {
        raised = bounds.insert(raised, {site, options_.settings.unroll + 1});
    }
    // A loop may have gone far beyond its bound during the set-up.
    const std::uint64_t bound =
        std::max(factor * raised->bound, reached + options_.settings.unroll + 1);
    raised->bound = static_cast<std::uint32_t>(std::min<std::uint64_t>(bound, ~0U));
    return true;
}

}  // namespace plait::drivers
