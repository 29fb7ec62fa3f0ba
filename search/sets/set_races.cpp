#include "search/sets/set_races.hpp"

#include <algorithm>

namespace plait::search {

namespace {

enum AccessKind : std::uint8_t { any_access, plain_access, write_access, plain_write_access };

constexpr unsigned goals_per_pass = 32;

}  // namespace

/// Notes in `racing_` the goals for which a thread's access races with that of a lower thread.
SetRaces::Kinds SetRaces::kinds_below(SetId set) {
    if (!levels_.leads_to_threads(diagrams_.level(set))) {
        return {};
    }
    if (const Kinds* known = below_.find(set)) {
        return *known;
    }
    Kinds all{};
    for (const Edge& edge : diagrams_.edges(set)) {
        work_ += 2;
        const Kinds lower = kinds_below(edge.rest);
        const Kinds* found =
            levels_.is_thread(diagrams_.level(set)) ? of_local_.find(edge.label) : nullptr;
        const Kinds own = found != nullptr ? *found : Kinds{};
        for (std::size_t kind = 0; kind < all.size(); ++kind) {
            // The other access has to be all that this one is not.
            racing_ |= own[kind] & lower[plain_write_access - kind];
            all[kind] |= own[kind] | lower[kind];
        }
    }
    return below_.note(set, all);
}

std::optional<Tuple> SetRaces::tuple_with_race(SetId set, const Locals& locals,
                                               Accesses accesses) const {
    for (const auto& [writer, writes] : accesses) {
        for (const auto& [other, access] : accesses) {
            if (!writes->writes || !(writes->plain || access->plain) ||
                locals[writer].class_id == locals[other].class_id) {
                continue;
            }
            Tuple tuple(levels_.class_at.size(), any_label);
            tuple[levels_.of_class[locals[writer].class_id]] = writer;
            tuple[levels_.of_class[locals[other].class_id]] = other;
            if (diagrams_.complete(set, tuple)) {
                return tuple;
            }
        }
    }
    return std::nullopt;
}

std::vector<std::pair<GoalId, Tuple>> SetRaces::find(SetId set, const Locals& locals,
                                                     const std::vector<bool>& is_reached) {
    const auto goal_of = [](const MoveTable::NextAccess& access) { return access.side->goal; };
    sorted_ = table_.next_accesses();
    std::ranges::sort(sorted_, {}, goal_of);
    work_ += 4 * sorted_.size();
    std::vector<Accesses> suspects;
    for (Accesses rest = sorted_; !rest.empty();) {
        const Accesses same(rest.begin(),
                            std::ranges::upper_bound(rest, goal_of(rest[0]), {}, goal_of));
        rest = rest.subspan(same.size());
        if (same.size() > 1 && !is_reached[goal_of(same[0])] &&
            std::ranges::any_of(same, [](const auto& each) { return each.side->writes; })) {
            suspects.push_back(same);
        }
    }
    std::vector<std::pair<GoalId, Tuple>> races;
    for (std::size_t first = 0; first < suspects.size(); first += goals_per_pass) {
        const std::size_t size = std::min<std::size_t>(goals_per_pass, suspects.size() - first);
        of_local_.clear();
        for (unsigned bit = 0; bit < size; ++bit) {
            for (const auto& [local, side] : suspects[first + bit]) {
                const Kinds* known = of_local_.find(local);
                Kinds kinds = known != nullptr ? *known : Kinds{};
                kinds[any_access] |= 1U << bit;
                kinds[plain_access] |= unsigned{side->plain} << bit;
                kinds[write_access] |= unsigned{side->writes} << bit;
                kinds[plain_write_access] |= unsigned{side->plain && side->writes} << bit;
                of_local_.note(local, kinds);
            }
        }
        below_.clear();
        racing_ = 0;
        kinds_below(set);
        for (unsigned bit = 0; bit < size; ++bit) {
            if ((racing_ >> bit & 1) != 0) {
                const Accesses accesses = suspects[first + bit];
                races.emplace_back(goal_of(accesses[0]),
                                   tuple_with_race(set, locals, accesses).value());
            }
        }
    }
    return races;
}

}  // namespace plait::search
