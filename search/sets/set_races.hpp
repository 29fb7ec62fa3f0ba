#pragma once

#include <array>
#include <optional>
#include <vector>

#include "search/sets/move_table.hpp"

namespace plait::search {

/// Finds tuples in which two accesses that race are both next, as `NextRaces` does in one state.
class SetRaces {
public:
    SetRaces(const Levels& levels, const Diagrams& diagrams, const MoveTable& table)
        : levels_(levels), diagrams_(diagrams), table_(table) {}

    /// One for each goal that `is_reached` lacks. The table has all moves of the set, and no
    /// others.
    std::vector<std::pair<GoalId, Tuple>> find(SetId set, const Locals& locals,
                                               const std::vector<bool>& is_reached);
    std::uint64_t work() const { return work_; }
    std::size_t bytes() const { return below_.bytes(); }

private:
    using Accesses = std::span<const MoveTable::NextAccess>;
    /// Of each of 32 goals: whether an access is plain, writes, or both; and any access.
    using Kinds = std::array<std::uint32_t, 4>;

    Kinds kinds_below(SetId set);
    std::optional<Tuple> tuple_with_race(SetId set, const Locals& locals, Accesses accesses) const;

    const Levels& levels_;
    const Diagrams& diagrams_;
    const MoveTable& table_;
    std::vector<MoveTable::NextAccess> sorted_;
    NodeNotes<Kinds> of_local_;
    NodeNotes<Kinds> below_;
    std::uint32_t racing_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
