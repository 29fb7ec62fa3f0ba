#include "encoder/problem/races.hpp"

#include <algorithm>
#include <map>

#include "encoder/analysis/conflicts.hpp"
#include "encoder/problem/happens_after.hpp"

namespace plait::encoder {

namespace {

using Uses = std::map<CellId, std::vector<CellUse>>;

std::vector<CellUse> without_tolerated(const Problem& problem, std::vector<CellUse> uses) {
    std::erase_if(uses,
                  [&](const CellUse& use) { return problem[{use.thread, use.tag}].tolerated; });
    return uses;
}

/// The uses of data and hidden cells. An object that ends counts as one more cell, which all
/// accesses to it read.
Uses collect_uses(const Problem& problem, const MemoryMap& memory) {
    Uses uses;
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (StepId id = 0; id < problem.threads[thread].size(); ++id) {
            const Step& step = problem.threads[thread][id];
            const Footprint& footprint = step.footprint;
            const std::span<const CellId> mutexes(step.mutexes.data(), step.mutexes.size());
            if (footprint.cell_count == 0) {
                continue;
            }
            const MappedCell& first = memory[footprint.first_cell];
            if (first.kind == CellKind::mutex) {
                continue;
            }
            // The end of a local races with plain accesses only.
            const bool plain =
                !is_atomic(step.order) &&
                (first.kind != CellKind::alive || first.object->kind == runtime::ObjectKind::heap);
            if (first.alive != none) {
                uses[first.alive].push_back({thread, id, step.node, false, plain, mutexes});
            }
            for (CellId cell = footprint.first_cell;
                 cell - footprint.first_cell < footprint.cell_count; ++cell) {
                uses[cell].push_back(
                    {thread, id, step.node, footprint.writes != Terms::no, plain, mutexes});
            }
        }
    }
    return uses;
}

/// Whether a thread can learn from another through this cell without happening after it.
bool leaks(const Problem& problem, std::vector<CellUse> uses) {
    for (CellUse& use : uses) {
        const Step& step = problem[{use.thread, use.tag}];
        const bool may_fail = step.footprint.writes != Terms::yes;
        const bool weak = (use.writes && !is_release(step.order)) ||
                          (step.footprint.reads && !is_acquire(step.order)) ||
                          (may_fail && !is_acquire(step.failure_order));
        // Plain conflicts are races in their own right, unless they are tolerated. Rounds that a
        // run leaves out make no difference to a barrier's others, so its cell tells nothing.
        use.plain = step.tolerated || (weak && is_atomic(step.order) &&
                                       !is_at_barrier((*problem.graph)[step.node].operation.kind));
    }
    return std::ranges::count(find_conflicting(*problem.order, uses), true) > 0;
}

bool observes_mutexes(const Problem& problem) {
    return std::ranges::any_of(problem.threads, [&](const std::vector<Step>& steps) {
        return std::ranges::any_of(steps, [&](const Step& step) {
            const EventKind kind = (*problem.graph)[step.node].operation.kind;
            return kind == EventKind::try_lock ||
                   (kind == EventKind::is_locked && !step.reads.empty());
        });
    });
}

/// Takes the allocations out of `uses`. Each is returned first in a group with the uses of its
/// block that it may race with.
std::vector<Suspects> extract_allocations(const Problem& problem, Uses& uses) {
    std::vector<Suspects> groups;
    for (auto& [cell, of_cell] : uses) {
        const auto found = std::ranges::find_if(of_cell, [&](const CellUse& use) {
            return (*problem.graph)[use.node].operation.kind == EventKind::allocate;
        });
        if (found == of_cell.end()) {
            continue;
        }
        const CellUse allocation = *found;
        of_cell.erase(found);
        if (problem[{allocation.thread, allocation.tag}].tolerated) {
            continue;
        }
        Suspects sides{{{allocation.thread, allocation.tag}, true, true}};
        for (const CellUse& use : without_tolerated(problem, of_cell)) {
            if (use.thread != allocation.thread &&
                !problem.order->precedes(allocation.node, use.node) &&
                std::ranges::find_first_of(use.mutexes, allocation.mutexes) == use.mutexes.end()) {
                sides.push_back({{use.thread, use.tag}, false, false});
            }
        }
        if (sides.size() > 1) {
            groups.push_back(std::move(sides));
        }
    }
    return groups;
}

}  // namespace

/// Exactly those that the runtime's detector leaves out; see runtime/native/tolerances.hpp.
void mark_tolerated(Problem& problem, const MemoryMap& memory) {
    for (std::vector<Step>& steps : problem.threads) {
        for (Step& step : steps) {
            if (step.footprint.cell_count == 0) {
                continue;
            }
            const auto& operation = (*problem.graph)[step.node].operation;
            const MappedCell& first = memory[step.footprint.first_cell];
            const bool is_access =
                first.kind == CellKind::data && operation.kind != EventKind::pages;
            step.tolerated =
                (first.kind == CellKind::data || first.kind == CellKind::alive) &&
                (operation.tolerated ||
                 (is_access && problem.graph->tolerates({first.address, operation.size})));
        }
    }
}

std::vector<NodeId> add_race_goals(Problem& problem, const MemoryMap& memory) {
    Uses uses = collect_uses(problem, memory);
    const std::vector<Suspects> allocations = extract_allocations(problem, uses);
    std::vector<Suspects> suspects;
    // If all that threads learn from each other also orders them, then the first race of a run can
    // be rescheduled so that its two accesses are both next (Boehm and Adve, PLDI 2008).
    bool adjacent_suffices = true;
    for (const auto& [cell, all] : uses) {
        const std::vector<CellUse> of_cell = without_tolerated(problem, all);
        const std::vector<bool> conflicting = find_conflicting(*problem.order, of_cell);
        Suspects sides;
        for (std::size_t index = 0; index < of_cell.size(); ++index) {
            if (const CellUse& use = of_cell[index]; conflicting[index]) {
                sides.push_back({{use.thread, use.tag}, use.writes, use.plain});
                // Whether a compare-and-swap writes is known only once it has run.
                const TermId writes = problem[sides.back().step].footprint.writes;
                adjacent_suffices &= problem.terms.is_constant(writes);
            }
        }
        if (!sides.empty()) {
            suspects.push_back(std::move(sides));
        }
    }
    if (suspects.empty() && allocations.empty()) {
        return {};
    }
    // Only through a leak can a thread get a block's address without following its allocation.
    if (observes_mutexes(problem) || std::ranges::any_of(uses, [&](const auto& entry) {
            return leaks(problem, entry.second);
        })) {
        suspects.insert(suspects.end(), allocations.begin(), allocations.end());
        adjacent_suffices = false;
    }
    if (!adjacent_suffices) {
        problem.follows_happens_before = true;
        return track_happens_after(problem, memory, suspects);
    }
    for (Suspects& sides : suspects) {
        for (const RaceGoal::Side& side : sides) {
            problem.threads[side.step.thread][side.step.step].may_race = true;
        }
        const GoalId goal = problem.add_goal({GoalKind::race, problem[sides[0].step].node});
        problem.races.push_back({goal, std::move(sides)});
    }
    return {};
}

}  // namespace plait::encoder
