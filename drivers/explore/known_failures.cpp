#include "drivers/explore/known_failures.hpp"

#include <algorithm>

namespace plait::drivers {

namespace {

using encoder::Goal;
using encoder::GoalKind;
using encoder::Problem;
using encoder::RaceGoal;
using encoder::StepKind;
using runtime::Remark;
using runtime::Role;

CallChain call_chain_of(const runtime::Trace& trace, const Remark& remark) {
    return call_chain(trace.contexts, remark.context, remark.site);
}

/// The call chain that a remark on the step would have.
CallChain call_chain_of(const Problem& problem, const encoder::Step& step) {
    const runtime::EventGraph& graph = *problem.graph;
    const runtime::Node& node = graph[step.node];
    return graph.call_chain(node.context,
                            step.kind == StepKind::stutter || step.kind == StepKind::back_edge
                                ? graph.context(node.context).site
                                : node.site);
}

/// A thread that waits for a stuck one to end is not to blame, unless all do that.
std::vector<CallChain> chains_of_ending(const runtime::Trace& trace) {
    std::vector<CallChain> chains;
    std::vector<CallChain> joins;
    for (const Remark& remark : trace.remarks) {
        const bool is_join = remark.event < trace.events.size() &&
                             trace.events[remark.event].operation.kind == runtime::EventKind::join;
        if (remark.role != Role::holds) {
            (is_join ? joins : chains).push_back(call_chain_of(trace, remark));
        }
    }
    return chains.empty() ? joins : chains;
}

}  // namespace

bool is_violation(GoalKind kind) {
    switch (kind) {
        case GoalKind::branch:
        case GoalKind::value:
        case GoalKind::address:
        case GoalKind::function_row: return false;
        case GoalKind::violation:
        case GoalKind::deadlock:
        case GoalKind::race: break;
    }
    return true;
}

void KnownFailures::add(Failure failure, std::uint32_t number, const runtime::RunRequest& request,
                        const runtime::Trace& trace) {
    std::ranges::sort(failure.call_chains);
    const auto [entry, fresh] =
        positions_.try_emplace({failure.kind, failure.call_chains}, list_.size());
    if (fresh) {
        list_.emplace_back();
    }
    // An ordinary run ends at its first violation, unless that is provisional.
    const std::uint32_t ends_at = number == 1 && !failure.provisional ? 0 : number;
    Failure& listed = list_[entry->second];
    if (fresh || ends_at < listed.schedule.settings.ends_at_violation) {
        listed = std::move(failure);
        listed.schedule = schedule_of(request, trace);
        listed.schedule.settings.ends_at_violation = ends_at;
    }
}

void KnownFailures::add_race(const CallChain& one, const CallChain& other) {
    races_[one].insert(other);
    races_[other].insert(one);
}

void KnownFailures::add_run(const runtime::RunRequest& request, const runtime::Trace& trace) {
    std::uint32_t number = 0;
    for (const runtime::PassedViolation& passed : trace.passed) {
        Failure failure{passed.kind, passed.provisional, {call_chain_of(trace, passed.culprit)}};
        if (passed.rival) {
            failure.call_chains.push_back(call_chain_of(trace, *passed.rival));
            add_race(failure.call_chains[0], failure.call_chains[1]);
        }
        add(std::move(failure), ++number, request, trace);
    }
    const std::size_t waits = waits_.size();
    if (trace.outcome.ending == runtime::Ending::violation) {
        Failure failure{trace.outcome.violation, false, chains_of_ending(trace)};
        if (is_stuck(failure.kind)) {
            waits_.insert(failure.call_chains.begin(), failure.call_chains.end());
        }
        add(std::move(failure), ++number, request, trace);
    }
    has_new_wait_ = waits_.size() > waits;
}

void KnownFailures::settle(const Problem& problem, const encoder::Witness& witness, bool in_vain) {
    for (const encoder::GoalId id : witness.goals) {
        const Goal& goal = problem.goals[id];
        if (id == problem.deadlock) {
            deadlock_settled_ |= in_vain && !has_new_wait_;
        } else if (std::ranges::count(problem.races, id, &RaceGoal::goal) > 0) {
            const auto pair = std::span(witness.moves).last(2);
            add_race(call_chain_of(problem, problem[pair[0].step]),
                     call_chain_of(problem, problem[pair[1].step]));
        } else if (is_violation(goal.kind) ||
                   (goal.kind == GoalKind::branch
                        ? (*problem.graph)[goal.node].edge(goal.direction) == nullptr
                        : in_vain)) {
            // For a goal that is no violation, the thread failed before it could record anything.
            settled_.emplace(goal.kind, goal.node, goal.direction);
        }
    }
}

void KnownFailures::prune(Problem& problem) const {
    if (list_.empty()) {
        return;
    }
    for (std::vector<encoder::Step>& steps : problem.threads) {
        for (encoder::Step& step : steps) {
            const Goal* goal = step.kind == StepKind::goal ? &problem.goals[step.target] : nullptr;
            if (goal != nullptr && settled_.contains({goal->kind, goal->node, goal->direction})) {
                step.kind = StepKind::stop;
                step.target = encoder::none;
            }
        }
    }
    prune_races(problem);
    prune_deadlock(problem);
}

/// A race goal stands for all pairs of accesses to one cell. Once it has a known pair, it gives way
/// to one goal for each of the others.
void KnownFailures::prune_races(Problem& problem) const {
    for (RaceGoal& race : std::exchange(problem.races, {})) {
        std::map<std::tuple<CallChain, runtime::ThreadId, bool, bool>, std::vector<RaceGoal::Side>>
            groups;
        bool has_known_side = false;
        for (const RaceGoal::Side& side : race.sides) {
            const CallChain chain = call_chain_of(problem, problem[side.step]);
            has_known_side |= races_.contains(chain);
            groups[{chain, side.step.thread, side.writes, side.plain}].push_back(side);
        }
        if (!has_known_side) {
            problem.races.push_back(std::move(race));
            continue;
        }
        for (auto one = groups.begin(); one != groups.end(); ++one) {
            const auto rivals = races_.find(std::get<CallChain>(one->first));
            for (auto other = std::next(one); other != groups.end(); ++other) {
                const bool is_known = rivals != races_.end() &&
                                      rivals->second.contains(std::get<CallChain>(other->first));
                if (!is_known && one->second[0].races_with(other->second[0])) {
                    std::vector<RaceGoal::Side> sides = one->second;
                    sides.insert(sides.end(), other->second.begin(), other->second.end());
                    const Goal goal{GoalKind::race, problem[sides[0].step].node};
                    problem.races.push_back({problem.add_goal(goal), std::move(sides)});
                }
            }
        }
    }
}

void KnownFailures::prune_deadlock(Problem& problem) const {
    if (deadlock_settled_) {
        problem.deadlock = encoder::none;
    }
    if (waits_.empty()) {
        return;
    }
    for (std::vector<encoder::Step>& steps : problem.threads) {
        for (encoder::Step& step : steps) {
            step.known_wait |=
                step.kind == StepKind::join || waits_.contains(call_chain_of(problem, step));
        }
    }
}

}  // namespace plait::drivers
