#include "search/races/phases.hpp"

#include <numeric>
#include <queue>

namespace plait::search {

namespace {

/// The main thread's creations, but for those that it may go back past.
std::vector<runtime::NodeId> find_phase_starts(const Program& program) {
    const std::vector<Step>& steps = program.problem.threads[0];
    std::vector<runtime::NodeId> starts;
    for (StepId id = 0; id < steps.size(); ++id) {
        if (steps[id].kind == StepKind::create && program.classes[0].floor[id] == id) {
            starts.push_back(steps[id].node);
        }
    }
    return starts;
}

/// By the thread that is joined.
std::vector<Few<const Step*>> find_joins(const Problem& problem) {
    std::vector<Few<const Step*>> joins(problem.threads.size());
    for_each_step(problem, [&](StepRef, const Step& step) {
        if (step.kind == StepKind::join) {
            joins[step.target].push_back(&step);
        }
    });
    return joins;
}

Lifetime lifetime_of(const Problem& problem, const std::vector<runtime::NodeId>& starts,
                     runtime::NodeId node) {
    const auto count_while = [&](const auto& holds) {
        return static_cast<std::uint32_t>(std::ranges::partition_point(starts, holds) -
                                          starts.begin());
    };
    return {
        count_while([&](runtime::NodeId start) { return problem.order->precedes(start, node); }),
        count_while([&](runtime::NodeId start) { return !problem.order->precedes(node, start); })};
}

}  // namespace

std::vector<Lifetime> find_lifetimes(const Program& program) {
    const Problem& problem = program.problem;
    const std::vector<runtime::NodeId> starts = find_phase_starts(program);
    std::vector<Lifetime> lifetimes(program.initial.size());
    const auto note_use = [&](CellId cell, const Step& step) {
        if (problem.cells[cell].is_mark() || problem.cells[cell].is_carrier()) {
            const Lifetime use = lifetime_of(problem, starts, step.node);
            Lifetime& all = lifetimes[cell];
            all = all.last == none
                      ? use
                      : Lifetime{std::min(all.first, use.first), std::max(all.last, use.last)};
        }
    };
    const std::vector<Few<const Step*>> joins = find_joins(problem);
    for_each_step(problem, [&](StepRef at, const Step& step) {
        for (const Read& read : step.reads) {
            note_use(read.cell, step);
        }
        for (const Write& write : step.writes) {
            note_use(write.cell, step);
            // A join clears the components of the class that it waits for.
            for (const Step* join : joins[at.thread]) {
                note_use(write.cell, *join);
            }
        }
    });
    return lifetimes;
}

std::vector<std::uint32_t> assign_places(const std::vector<Lifetime>& lifetimes) {
    std::vector<std::uint32_t> order(lifetimes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t each) { return std::pair(lifetimes[each].first, each); });
    // The last phase in which each place is taken, and its number.
    using Place = std::pair<std::uint32_t, std::uint32_t>;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> taken;
    std::vector<std::uint32_t> places(lifetimes.size());
    for (const std::uint32_t each : order) {
        places[each] = static_cast<std::uint32_t>(taken.size());
        if (!taken.empty() && taken.top().first < lifetimes[each].first) {
            places[each] = taken.top().second;
            taken.pop();
        }
        taken.emplace(lifetimes[each].last, places[each]);
    }
    return places;
}

}  // namespace plait::search
