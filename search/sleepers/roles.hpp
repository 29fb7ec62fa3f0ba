#pragma once

#include <map>

#include "encoder/problem/problem.hpp"
#include "search/types.hpp"

namespace plait::search {

/// What a step does to the cell of a condition variable or futex, which has a bit for each sleeper.
struct SleepRole {
    enum class Act : std::uint8_t { falls_asleep, awakes, wakes_one, wakes_all };

    Act act;
    CellId cell;
};

using SleepRoles = std::map<StepRef, SleepRole>;

/// Those of the cells on which threads with code of one size may sleep, and of which nothing else
/// is ever asked than whether any does. A thread gets from falling asleep to its wait within one
/// transaction.
SleepRoles find_sleep_roles(const Problem& problem);

/// Calls `visit` once for each term that the problem's steps need, unless `skips` the root.
template <class Skips, class Visit>
void for_each_needed_term(const Problem& problem, Skips skips, Visit visit) {
    std::vector<bool> is_seen(problem.terms.size());
    for_each_step(problem, [&](StepRef at, const Step& step) {
        Few<TermId, 8> roots{step.enabled, step.selector};
        for (const Write& write : step.writes) {
            roots.insert(roots.end(), {write.value, write.condition});
        }
        for (const Transfer& transfer : step.next) {
            roots.insert(roots.end(), transfer.arguments.begin(), transfer.arguments.end());
        }
        for (const TermId root : roots) {
            if (root != 0 && !skips(at, root)) {
                problem.terms.walk(
                    root, [&](TermId id) -> bool { return is_seen[id]; },
                    [&](TermId id) {
                        is_seen[id] = true;
                        visit(id);
                    });
            }
        }
    });
}

}  // namespace plait::search
