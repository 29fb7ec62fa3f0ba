#include "drivers/explore/exploration.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "drivers/explore/portfolio.hpp"
#include "drivers/explore/run_log.hpp"
#include "drivers/explore/scoped_timer.hpp"
#include "encoder/problem/build.hpp"

namespace plait::drivers {

namespace {

using encoder::Goal;
using encoder::GoalId;
using encoder::GoalKind;
using encoder::Problem;

bool is_violation(const Goal& goal) {
    return goal.kind >= GoalKind::violation;
}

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

class Explorer {
public:
    Explorer(RunLog& log, const ExplorationOptions& options, Exploration& result)
        : options_(options),
          result_(result),
          log_(log),
          builder_(log_.graph(), options.run_settings(), options.reductions) {}

    void run() {
        log_.run({}, false);
        for (bool warm = !options_.warmup;;) {
            const Problem problem = build();
            if (!warm && has_goal_for_chance(problem)) {
                warm = true;
                if (run_at_random({}, warm_up_patience)) {
                    continue;
                }
            }
            if (goals_.empty() || !pursue(problem)) {
                conclude(problem);
                return;
            }
        }
    }

private:
    /// How many runs in a row may show nothing new before the provers take over.
    static constexpr unsigned warm_up_patience = 12;

    Problem build() {
        const ScopedTimer timer(result_.stats.encoding_seconds);
        if (log_.has_provisional_race()) {
            builder_.ignore_races();
        }
        Problem problem = builder_.build();
        log_.known_failures().prune(problem);
        for (const runtime::SiteId site :
             std::set(problem.bounds_to_raise.begin(), problem.bounds_to_raise.end())) {
            log_.raise_bound(site);
        }
        goals_ = open_goals(problem);
        result_.stats.open_goals = goals_.size();
        if (!goals_.empty()) {
            const Goal& goal = problem.goals[goals_[0]];
            const runtime::Node& node = log_.graph()[goal.node];
            result_.detail = describe(goal.kind);
            result_.where =
                goal.node != 0 ? log_.graph().call_chain(node.context, node.site) : CallChain{};
        }
        return problem;
    }

    bool has_goal_for_chance(const Problem& problem) const {
        return std::ranges::any_of(goals_,
                                   [&](GoalId goal) { return !is_violation(problem.goals[goal]); });
    }

    /// A run costs far less than a solve, so keep running for as long as it pays. True if the graph
    /// has changed.
    bool run_at_random(const std::vector<runtime::Waypoint>& prefix, unsigned patience) {
        unsigned novel = 0;
        bool changed = false;
        for (unsigned idle = 0; idle < patience + novel / 4;) {
            const runtime::Growth growth = log_.run(prefix, true);
            const bool grew = growth.structure > 0;
            changed |= grew || growth.values > 0;
            novel += grew;
            idle = grew ? 0 : idle + 1;
        }
        return changed;
    }

    bool is_reached(const Goal& goal) const {
        return goal.kind == GoalKind::branch &&
               log_.graph()[goal.node].edge(goal.direction) != nullptr;
    }

    /// Every witness is a real prefix, so a run that misses its goal is a fault of plait's.
    /// True if all that the run has shown is new values.
    bool follow(const Problem& problem, const encoder::Witness& witness, bool must_grow) {
        const std::vector<runtime::Waypoint> waypoints = waypoints_of(problem, witness);
        const runtime::Growth growth = log_.run(waypoints, options_.warmup);
        const bool in_vain = must_grow && growth.structure + growth.values == 0;
        const bool failed = log_.last_run_failed() && !witness.goals.empty();
        bool reached = !in_vain;
        for (const GoalId id : witness.goals) {
            const Goal& goal = problem.goals[id];
            reached &= !is_violation(goal) && (goal.kind != GoalKind::branch || is_reached(goal));
        }
        if (!reached && !failed) {
            throw std::logic_error("a guided run did not reach its goal");
        }
        if (failed) {
            log_.known_failures().settle(problem, witness, in_vain);
        }
        if (options_.warmup && growth.structure > 0) {
            run_at_random(waypoints, 1);
        }
        return witness.goals.empty() && growth.structure == 0 && !log_.last_run_failed();
    }

    /// False if none of the problem's goals can be reached.
    bool pursue(const Problem& problem) {
        Portfolio provers(problem, options_, result_.stats);
        encoder::Witness witness;
        for (;; provers.widen()) {
            if (provers.decide(witness) == encoder::Finding::nothing) {
                return false;
            }
            if (!follow(problem, witness, true)) {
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
                return true;
            }
            follow(problem, witness, false);
        }
    }

    void conclude(const Problem& problem) {
        result_.stats.open_goals = 0;
        result_.detail.clear();
        result_.where.clear();
        std::set<runtime::SiteId> sites;
        for (const runtime::Cut& cut : problem.bounds) {
            if (sites.insert(cut.site).second) {
                result_.bounds.push_back(
                    {cut.reason, log_.graph().call_chain(cut.context, cut.site)});
            }
        }
        if (!log_.has_provisional_race()) {
            const bool vacuous = !log_.has_completed() && result_.bounds.empty();
            result_.conclusion = vacuous ? Conclusion::vacuous : Conclusion::exhausted;
        }
    }

    const ExplorationOptions& options_;
    Exploration& result_;
    RunLog& log_;
    encoder::ProblemBuilder builder_;
    /// Of the latest problem.
    std::vector<GoalId> goals_;
};

void explore_to_the_end(RunLog& log, const ExplorationOptions& options, Exploration& result) {
    while (true) {
        try {
            Explorer(log, options, result).run();
            return;
        } catch (const Restarted&) {
            continue;
        }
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
        explore_to_the_end(log, options, result);
    } catch (const Concluded&) {
        result.stats.open_goals = 0;
    } catch (const Interrupted&) {
        end_early(Conclusion::interrupted);
    } catch (const SearchGaveUp&) {
        end_early(Conclusion::too_large);
    }
    if (options.on_final_graph) {
        options.on_final_graph(log.graph());
    }
    return result;
}

}  // namespace plait::drivers
