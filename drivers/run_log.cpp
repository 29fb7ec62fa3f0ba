#include "drivers/run_log.hpp"

#include <algorithm>

#include "drivers/stopwatch.hpp"

namespace plait::drivers {

using runtime::Ending;
using runtime::Policy;

namespace {

CallChain chain_of(const runtime::Trace& trace, const runtime::Remark& remark) {
    CallChain chain{remark.site};
    for (auto context = remark.context; context != 0; context = trace.contexts[context].parent) {
        if (trace.contexts[context].kind == runtime::ContextKind::call) {
            chain.push_back(trace.contexts[context].site);
        }
    }
    return chain;
}

}  // namespace

RunLog::RunLog(Runner& runner, const ExplorationOptions& options, Exploration& result)
    : runner_(runner), options_(options), result_(result) {
    request_.schedule.settings = options.settings;
}

void RunLog::judge(const runtime::Trace& trace) {
    const runtime::Outcome& outcome = trace.outcome;
    last_run_raced_ = outcome.ending == Ending::violation && outcome.provisional;
    has_completed_ |= outcome.ending == Ending::completed;
    if (outcome.ending == Ending::completed || outcome.ending == Ending::stopped ||
        (last_run_raced_ && has_provisional_race())) {
        return;
    }
    if (outcome.ending == Ending::diverged) {
        result_.conclusion = Conclusion::nondeterministic;
        result_.detail = outcome.message();
        result_.where = chain_of(trace, trace.remarks[0]);
        throw Concluded{};
    }
    result_.conclusion = Conclusion::run_failed;
    result_.outcome = outcome;
    result_.schedule = schedule_of(request_, trace);
    if (!last_run_raced_) {
        throw Concluded{};
    }
}

runtime::Growth RunLog::run(const std::vector<runtime::Waypoint>& waypoints, bool at_random) {
    ExplorationStats& stats = result_.stats;
    const Stopwatch stopwatch(stats.running_seconds);
    request_.waypoints = waypoints;
    request_.seed = runtime::mix(options_.seed, stats.executions);
    request_.policy = !at_random                  ? Policy::fair
                      : stats.executions % 3 == 0 ? Policy::priority
                                                  : Policy::random;
    const runtime::Trace trace = runner_.run(request_);
    ++stats.executions;
    runtime::Growth growth;
    const auto report = [&](bool novel) {
        if (options_.on_run) {
            options_.on_run(request_, trace, novel, stats);
        }
    };
    try {
        judge(trace);
        growth = graph_.merge(trace);
    } catch (const runtime::Contradiction& contradiction) {
        result_.conclusion = Conclusion::nondeterministic;
        result_.detail = contradiction.what;
        result_.where = graph_.call_chain(contradiction.context, contradiction.site);
        throw Concluded{};
    } catch (const Concluded&) {
        report(true);
        throw;
    }
    stats.events = graph_.node_limit() - 1;
    report(growth.structure > 0 || stats.executions == 1);
    extend(request_.schedule.tables, trace);
    request_.expected_steps = 0;
    for (const runtime::Turn& turn : trace.turns) {
        request_.expected_steps += turn.steps;
    }
    return growth;
}

void RunLog::raise_bound(runtime::SiteId site) {
    constexpr std::uint64_t factor = 8;
    auto& bounds = request_.schedule.tables.raised_bounds;
    auto raised = std::ranges::find(bounds, site, &runtime::RaisedBound::site);
    if (raised == bounds.end()) {
        raised = bounds.insert(raised, {site, options_.settings.unroll + 1});
    }
    raised->bound =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(factor * raised->bound, ~0U));
}

}  // namespace plait::drivers
