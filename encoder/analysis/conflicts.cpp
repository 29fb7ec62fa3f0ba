#include "encoder/analysis/conflicts.hpp"

#include <algorithm>

namespace plait::encoder {

namespace {

bool may_conflict(const CellUse& first, const CellUse& second) {
    return (first.writes || second.writes) && (first.plain || second.plain) &&
           std::ranges::find_first_of(first.mutexes, second.mutexes) == first.mutexes.end();
}

}  // namespace

std::vector<bool> find_conflicting(const StaticOrder& order, std::span<const CellUse> uses) {
    std::vector<bool> conflicting(uses.size());
    if (std::ranges::none_of(uses, &CellUse::writes) ||
        std::ranges::none_of(uses, &CellUse::plain)) {
        return conflicting;
    }
    std::vector<std::span<const CellUse>> by_thread;
    for (std::span<const CellUse> rest = uses; !rest.empty();
         rest = rest.subspan(by_thread.back().size())) {
        by_thread.emplace_back(
            rest.begin(), std::ranges::upper_bound(rest, rest[0].thread, {}, &CellUse::thread));
    }
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const CellUse& use = uses[index];
        conflicting[index] = std::ranges::any_of(by_thread, [&](std::span<const CellUse> others) {
            if (others[0].thread == use.thread) {
                return false;
            }
            auto other = std::ranges::partition_point(
                others, [&](const CellUse& each) { return order.precedes(each.node, use.node); });
            for (; other != others.end() && !order.precedes(use.node, other->node); ++other) {
                if (may_conflict(use, *other)) {
                    return true;
                }
            }
            return false;
        });
    }
    return conflicting;
}

}  // namespace plait::encoder
