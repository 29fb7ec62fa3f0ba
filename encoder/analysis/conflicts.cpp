#include "encoder/analysis/conflicts.hpp"

#include <algorithm>

namespace plait::encoder {

namespace {

bool share_mutex(const CellUse& first, const CellUse& second) {
    return std::ranges::find_first_of(first.mutexes, second.mutexes) != first.mutexes.end();
}

/// For each use, the position of the next that holds other mutexes.
std::vector<std::size_t> ends_of_equal_mutexes(std::span<const CellUse> uses) {
    std::vector<std::size_t> ends(uses.size(), uses.size());
    for (std::size_t next = uses.size() - 1; next > 0; --next) {
        ends[next - 1] =
            std::ranges::equal(uses[next - 1].mutexes, uses[next].mutexes) ? ends[next] : next;
    }
    return ends;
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
    if (by_thread.size() == 1) {
        return conflicting;
    }
    const std::vector<std::size_t> ends = ends_of_equal_mutexes(uses);
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const CellUse& use = uses[index];
        conflicting[index] = std::ranges::any_of(by_thread, [&](std::span<const CellUse> others) {
            if (others[0].thread == use.thread) {
                return false;
            }
            const auto is_past = [&](const CellUse& each) {
                return order.precedes(each.node, use.node);
            };
            const auto first = static_cast<std::size_t>(others.data() - uses.data());
            std::size_t next =
                first + static_cast<std::size_t>(std::ranges::partition_point(others, is_past) -
                                                 others.begin());
            while (next < first + others.size() && !order.precedes(use.node, uses[next].node)) {
                const CellUse& other = uses[next];
                if (share_mutex(use, other)) {
                    next = ends[next];
                } else if ((use.writes || other.writes) && (use.plain || other.plain)) {
                    return true;
                } else {
                    ++next;
                }
            }
            return false;
        });
    }
    return conflicting;
}

}  // namespace plait::encoder
