#include "encoder/problem/slots.hpp"

#include <algorithm>

#include "encoder/analysis/conflicts.hpp"
#include "runtime/hooks.h"

namespace plait::encoder {

namespace {

/// Whether the node conflicts only in races. If those are found in any order of their accesses, and
/// the first ends the check, threads need not be switched here.
bool conflicts_only_in_races(const Problem& problem, NodeId node) {
    const auto& operation = (*problem.graph)[node].operation;
    const EventKind kind = operation.kind;
    return problem.follows_happens_before && problem.settings.ends_at_first_race() &&
           (kind == EventKind::allocate || (kind == EventKind::free && !operation.local) ||
            ((kind == EventKind::load || kind == EventKind::store) &&
             operation.order == PLAIT_PLAIN && !operation.hidden));
}

/// For each node, whether it conflicts with a step that may be next at the same time.
std::vector<bool> find_immovable(const Problem& problem) {
    std::vector<std::vector<CellUse>> uses(problem.cells.size());
    // No race goal is about what ends with its thread, such as `errno`.
    std::vector<bool> ends_with_thread(problem.cells.size());
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (const Step& step : problem.threads[thread]) {
            const std::span<const CellId> mutexes(step.mutexes.data(), step.mutexes.size());
            for (const Read& read : step.reads) {
                uses[read.cell].push_back({thread, 0, step.node, false, true, mutexes});
            }
            for (const Write& write : step.writes) {
                uses[write.cell].push_back({thread, 0, step.node, true, true, mutexes});
                if (step.kind == StepKind::end) {
                    ends_with_thread[write.cell] = true;
                }
            }
        }
    }
    std::vector<bool> immovable(problem.graph->node_limit());
    for (CellId cell = 0; cell < uses.size(); ++cell) {
        const std::vector<CellUse>& of_cell = uses[cell];
        const std::vector<bool> rivalled = find_rivalled(*problem.order, of_cell);
        for (std::size_t index = 0; index < of_cell.size(); ++index) {
            if (const NodeId node = of_cell[index].node;
                rivalled[index] &&
                (ends_with_thread[cell] || !conflicts_only_in_races(problem, node))) {
                immovable[node] = true;
            }
        }
    }
    return immovable;
}

bool only_moves_earlier(StepKind kind) {
    return kind == StepKind::unlock || kind == StepKind::create || kind == StepKind::arrive ||
           kind == StepKind::end;
}

}  // namespace

void assign_slots(Problem& problem, bool transactions) {
    const std::vector<bool> immovable =
        transactions ? find_immovable(problem) : std::vector<bool>{};
    for (std::vector<Step>& steps : problem.threads) {
        std::uint32_t slot = 0;
        NodeId latest = steps.empty() ? 0 : steps[0].node;
        bool committed = false;
        for (auto step = steps.begin(); step != steps.end(); ++step) {
            if (is_visible(step->kind) && step->node != latest) {
                latest = step->node;
                const auto end = std::find_if(
                    step, steps.end(), [&](const Step& each) { return each.node != latest; });
                const bool waits = std::any_of(
                    step, end, [](const Step& each) { return each.may_block() || each.may_race; });
                if (!transactions || waits || (committed && immovable[latest])) {
                    ++slot;
                    committed = false;
                }
            }
            committed = committed || (transactions && is_visible(step->kind) &&
                                      (immovable[step->node] || only_moves_earlier(step->kind)));
            step->slot = slot;
        }
    }
}

}  // namespace plait::encoder
