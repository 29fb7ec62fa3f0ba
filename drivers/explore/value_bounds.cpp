#include "drivers/explore/value_bounds.hpp"

#include <ranges>

#include "encoder/problem/wide_inputs.hpp"

namespace plait::drivers {

namespace {

bool asks_for_value(const encoder::Goal& goal) {
    using Kind = encoder::GoalKind;
    return goal.kind == Kind::value || goal.kind == Kind::address ||
           goal.kind == Kind::function_row;
}

}  // namespace

void ValueBounds::note(const encoder::Problem& problem, const encoder::Witness& witness) {
    for (const encoder::GoalId id : witness.goals) {
        const encoder::Goal& goal = problem.goals[id];
        if (asks_for_value(goal) && ++learned_[goal.node] > most_values_ &&
            find_wide_input(problem) != 0) {
            const runtime::Node& node = (*problem.graph)[goal.node];
            cuts_.try_emplace(problem.graph->call_chain(node.context, node.site),
                              runtime::Cut{runtime::CutReason::values, node.context, node.site});
        }
    }
}

void ValueBounds::prune(encoder::Problem& problem) const {
    if (cuts_.empty()) {
        return;
    }
    for (std::vector<encoder::Step>& steps : problem.threads) {
        for (encoder::Step& step : steps) {
            const runtime::Node& node = (*problem.graph)[step.node];
            if (step.kind == encoder::StepKind::goal &&
                asks_for_value(problem.goals[step.target]) &&
                cuts_.contains(problem.graph->call_chain(node.context, node.site))) {
                step.kind = encoder::StepKind::stop;
                step.target = encoder::none;
            }
        }
    }
}

std::vector<runtime::Cut> ValueBounds::cuts() const {
    const auto cuts = std::views::values(cuts_);
    return {cuts.begin(), cuts.end()};
}

}  // namespace plait::drivers
