#include "drivers/explore/exploration.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "drivers/explore/early_exits.hpp"
#include "drivers/explore/portfolio.hpp"
#include "drivers/explore/run_log.hpp"
#include "drivers/explore/value_bounds.hpp"
#include "drivers/system/scoped_timer.hpp"
#include "encoder/problem/build.hpp"
#include "encoder/problem/printer.hpp"
#include "encoder/problem/wide_inputs.hpp"
#include "encoder/weak/weak_locations.hpp"

namespace plait::drivers {

namespace {

using encoder::Goal;
using encoder::GoalId;
using encoder::GoalKind;
using encoder::Problem;

const char* describe(GoalKind kind) {
    switch (kind) {
        case GoalKind::branch: return "whether a branch can go the other way";
        case GoalKind::value: return "whether a callee, size or count can have another value";
        case GoalKind::address: return "whether an access can have another address";
        case GoalKind::function_row: return "whether a function can get other arguments";
        case GoalKind::violation: return "whether an access or unlock can be invalid";
        case GoalKind::deadlock: return "whether the threads can get stuck";
        case GoalKind::race: return "whether an access can race";
    }
    return "";
}

/// The iteration with the highest number among those around a context, or 0.
runtime::ContextId longest_loop_around(const runtime::EventGraph& graph,
                                       runtime::ContextId context) {
    runtime::ContextId longest = 0;
    for (context = graph.iteration_of(context); context != 0;
         context = graph.iteration_of(graph.context(context).parent)) {
        longest = graph.context(context).index > graph.context(longest).index ? context : longest;
    }
    return longest;
}

/// Empty for node 0.
CallChain chain_of(const runtime::EventGraph& graph, runtime::NodeId id) {
    return id != 0 ? graph.call_chain(graph[id].context, graph[id].site) : CallChain{};
}

std::vector<CallChain> partial_audits(const runtime::EventGraph& graph) {
    std::vector<CallChain> audits;
    for (runtime::NodeId id = 1; id < graph.node_limit(); ++id) {
        if (graph[id].operation.spares_own_blocks) {
            audits.push_back(chain_of(graph, id));
        }
    }
    return audits;
}

/// The loops that unrolling does not end, or not soon.
std::set<runtime::SiteId> loops_that_wait(const Problem& problem) {
    std::set<runtime::SiteId> loops = problem.busy_waits;
    for (const runtime::Cut& cut : problem.bounds) {
        if (cut.reason == runtime::CutReason::step_limit) {
            loops.insert(
                problem.graph->context(longest_loop_around(*problem.graph, cut.context)).site);
        } else if (cut.reason != runtime::CutReason::recursion) {
            loops.insert(cut.site);
        }
    }
    loops.erase(0);
    return loops;
}

class Explorer {
public:
    Explorer(RunLog& log, const ExplorationOptions& options, Exploration& result)
        : options_(options),
          result_(result),
          log_(log),
          builder_(log_.graph(), options.run_settings(), options.reductions),
          value_bounds_(options.settings.unroll) {}

    Halt run() {
        std::optional<Halt> halt = log_.run({}, false).halt;
        for (bool warm = !options_.warmup; !halt;) {
            const Problem problem = build();
            const bool has_raised = raise_bounds(problem);
            if (log_.make_cyclic(loops_that_wait(problem))) {
                return Halt::restarted;
            }
            // A run gets to the old bound far sooner than a prover, and the graph is lopsided until
            // then.
            if (has_raised && options_.warmup) {
                const RunResult further = log_.run({}, false);
                halt = further.halt;
                if (halt || further.growth.structure + further.growth.values > 0) {
                    continue;
                }
            }
            if (!warm && has_goal_for_chance(problem)) {
                warm = true;
                const RunResult runs = log_.run_series({}, warm_up_patience);
                halt = runs.halt;
                if (halt || runs.growth.structure + runs.growth.values > 0) {
                    continue;
                }
            }
            halt = goals_.empty() ? conclude(problem, {}) : pursue(problem);
        }
        return *halt;
    }

private:
    /// How many runs in a row may show nothing new before the provers take over.
    static constexpr unsigned warm_up_patience = 12;

    bool raise_bounds(const Problem& problem) {
        bool has_raised = false;
        for (const auto& [site, reached] : problem.bounds_to_raise) {
            has_raised |= log_.raise_bound(site, reached);
        }
        return has_raised;
    }

    Problem build() {
        const ScopedTimer timer(result_.stats.encoding_seconds);
        if (log_.has_provisional_race()) {
            builder_.ignore_races();
        }
        Problem problem = builder_.build();
        log_.known_failures().prune(problem);
        value_bounds_.prune(problem);
        result_.wide_input = chain_of(log_.graph(), find_wide_input(problem));
        if (options_.on_problem) {
            options_.on_problem(print(problem));
        }

        // A few iterations are nothing to blame.
        constexpr std::uint64_t many_iterations = 4;
        blame(log_.graph().context(problem.longest_loop).index >= many_iterations
                  ? problem.longest_loop
                  : 0);
        goals_ = open_goals(problem);
        result_.stats.open_goals = goals_.size();
        if (!goals_.empty()) {
            const Goal& goal = problem.goals[goals_[0]];
            result_.detail = describe(goal.kind);
            result_.where = chain_of(log_.graph(), goal.node);
        }
        return problem;
    }

    void blame(runtime::ContextId iteration) {
        const runtime::EventGraph& graph = log_.graph();
        result_.long_loop = iteration != 0
                                ? graph.call_chain(iteration, graph.context(iteration).site)
                                : CallChain{};
    }

    encoder::Answer decide(Portfolio& provers, encoder::Witness& witness) {
        try {
            return provers.decide(witness);
        } catch (...) {
            if (provers.deep_loop() != 0) {
                blame(provers.deep_loop());
            }
            throw;
        }
    }

    bool has_goal_for_chance(const Problem& problem) const {
        return std::ranges::any_of(
            goals_, [&](GoalId goal) { return !is_violation(problem.goals[goal].kind); });
    }

    bool is_reached(const Goal& goal) const {
        return goal.kind == GoalKind::branch &&
               log_.graph()[goal.node].edge(goal.direction) != nullptr;
    }

    /// Every witness is a real prefix, so a run that misses its goal is a fault of plait's.
    /// The growth is that of the guided run alone.
    RunResult follow(const Problem& problem, const encoder::Witness& witness, bool must_grow) {
        const std::vector<runtime::Waypoint> waypoints = waypoints_of(problem, witness);
        const auto [growth, halt] = witness.is_trapped ? log_.run_into_trap(waypoints)
                                                       : log_.run(waypoints, options_.warmup);
        if (halt) {
            return {growth, halt};
        }
        const bool in_vain = must_grow && growth.structure + growth.values == 0;
        const bool failed = log_.last_run_failed() && !witness.goals.empty();
        bool reached = !in_vain;
        for (const GoalId id : witness.goals) {
            const Goal& goal = problem.goals[id];
            // A deadlock's witness may leave out threads that only read, which may do more than
            // the graph knew.
            const bool may_miss = goal.kind == GoalKind::deadlock && !witness.is_trapped;
            reached &= (may_miss || !is_violation(goal.kind)) &&
                       (goal.kind != GoalKind::branch || is_reached(goal));
        }
        if (!reached && !failed && witness.is_trapped && log_.last_run_took_inputs()) {
            result_.conclusion =
                result_.schedule ? Conclusion::run_failed : Conclusion::unconfirmed;
            return {growth, Halt::concluded};
        }
        value_bounds_.note(problem, witness);
        if (!reached && !failed) {
            throw std::logic_error("a guided run did not reach its goal");
        }
        if (failed) {
            log_.known_failures().settle(problem, witness, in_vain);
        }
        if (options_.warmup && growth.structure > 0) {
            // A large part of the program that is reached late needs a warm-up of its own.
            constexpr std::size_t events_per_run = 200;
            const auto patience = static_cast<unsigned>(
                std::min<std::size_t>(1 + growth.structure / events_per_run, warm_up_patience));
            return {growth, log_.run_series(waypoints, patience).halt};
        }
        return {growth};
    }

    /// Returns nothing once the graph has grown, and needs a new problem.
    std::optional<Halt> pursue(const Problem& problem) {
        Portfolio provers(problem, options_, result_.stats);
        encoder::Witness witness;
        for (;; provers.widen()) {
            if (decide(provers, witness) == encoder::Answer::nothing) {
                return conclude(problem, provers.bounds());
            }
            const auto [growth, halt] = follow(problem, witness, true);
            if (halt) {
                return halt;
            }
            // New values alone leave the problem as it is.
            if (!witness.goals.empty() || growth.structure > 0 || log_.last_run_failed()) {
                break;
            }
        }
        // The graph has outgrown the problem, which can prove nothing now. But its witnesses are
        // still real, and cheaper than those of a new one.
        while (true) {
            std::erase_if(goals_, [&](GoalId goal) {
                const bool reached = is_reached(problem.goals[goal]);
                if (reached) {
                    provers.strike(goal);
                }
                return reached;
            });
            if (!provers.harvest(witness)) {
                return std::nullopt;
            }
            if (const std::optional<Halt> halt = follow(problem, witness, false).halt) {
                return halt;
            }
        }
    }

    /// None of the problem's goals can be reached.
    Halt conclude(const Problem& problem, std::vector<runtime::Cut> bounds) {
        result_.detail.clear();
        result_.where.clear();
        std::set<runtime::SiteId> sites;
        bounds.insert(bounds.end(), problem.bounds.begin(), problem.bounds.end());
        std::ranges::copy(value_bounds_.cuts(), std::back_inserter(bounds));
        for (const runtime::Cut& cut : bounds) {
            if (sites.insert(cut.site).second) {
                result_.bounds.push_back(
                    {cut.reason, log_.graph().call_chain(cut.context, cut.site)});
            }
        }
        if (!log_.has_provisional_race()) {
            const bool vacuous = !log_.has_completed() && result_.bounds.empty();
            result_.conclusion = vacuous ? Conclusion::vacuous : Conclusion::exhausted;
        }
        result_.early_exits = early_exits(log_.graph(), *problem.order);
        result_.partial_audits = partial_audits(log_.graph());
        return Halt::concluded;
    }

    const ExplorationOptions& options_;
    Exploration& result_;
    RunLog& log_;
    encoder::ProblemBuilder builder_;
    ValueBounds value_bounds_;
    /// Of the latest problem.
    std::vector<GoalId> goals_;
};

Halt explore_graph(RunLog& log, const ExplorationOptions& options, Exploration& result) {
    try {
        return Explorer(log, options, result).run();
    } catch (const SearchGaveUp&) {
        // The solver may yet decide the unrolled program.
        if (options.engine == Engine::automatic && log.give_up_cycles()) {
            return Halt::restarted;
        }
        throw;
    }
}

}  // namespace

Exploration explore(Runner& runner, const ExplorationOptions& options) {
    Exploration result;
    const auto end_early = [&result](Conclusion why) {
        result.conclusion = result.schedule ? Conclusion::run_failed : why;
    };
    RunLog log(runner, options, result);
    try {
        while (explore_graph(log, options, result) == Halt::restarted) {
        }
        result.stats.open_goals = 0;
    } catch (const Interrupted&) {
        end_early(Conclusion::interrupted);
    } catch (const SearchGaveUp&) {
        end_early(Conclusion::too_large);
    } catch (const encoder::MixedSizes& mixed) {
        const runtime::Node& access = log.graph()[mixed.access];
        result.where = log.graph().call_chain(access.context, access.site);
        end_early(Conclusion::mixed_sizes);
    }
    if (options.on_final_graph) {
        options.on_final_graph(log.graph());
    }
    return result;
}

}  // namespace plait::drivers
