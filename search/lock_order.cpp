#include "search/lock_order.hpp"

#include "encoder/analysis/components.hpp"

namespace plait::search {

bool holds_mutexes_only_for_mutexes(const Problem& problem) {
    const auto is_fine = [](const Step& step) {
        return step.keeps_locked.empty() || step.kind == StepKind::lock ||
               step.kind == StepKind::end;
    };
    return std::ranges::all_of(problem.threads, [&](const std::vector<Step>& steps) {
        return std::ranges::all_of(steps, is_fine);
    });
}

std::vector<ThreadId> LockOrder::missed_threads(const Program& program) const {
    const bool abandons = std::ranges::count(nestings_, none, &Nesting::wanted) > 0;
    std::vector<bool> is_needed(program.roles.size(), abandons);
    if (!abandons) {
        Successors nested(program.problem.mutex_count);
        for (const auto& [held, wanted, role] : nestings_) {
            nested[held].push_back(wanted);
        }
        const std::vector<std::uint32_t> component = strong_components(nested);
        for (const auto& [held, wanted, role] : nestings_) {
            is_needed[role] = is_needed[role] || component[held] == component[wanted];
        }
    }
    std::vector<ThreadId> missed;
    for (RoleId id = 0; id < program.roles.size(); ++id) {
        if (const Role& role = program.roles[id]; is_needed[id] && role.is_left_out_locker()) {
            missed.insert(missed.end(), role.members.begin(), role.members.end());
        }
    }
    return missed;
}

}  // namespace plait::search
