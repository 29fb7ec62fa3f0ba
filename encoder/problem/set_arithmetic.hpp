#pragma once

#include <array>
#include <map>
#include <vector>

#include "encoder/types.hpp"

namespace plait::encoder {

/// Sets of values, and operators on them. Equal sets have one id and results are remembered, so a
/// thousand threads that compute the same cost little more than one.
class SetArithmetic {
public:
    using Set = std::uint32_t;

    static constexpr Set empty = 0;
    /// Stands for any set that is too large to list.
    static constexpr Set anything = none;
    static constexpr std::size_t largest = 2048;

    SetArithmetic() { of({}); }

    Set of(std::vector<Bits> values);
    Set unite(std::vector<Set> sets);
    /// The values of a term whose operands take theirs from these sets.
    Set apply(const Terms& terms, const runtime::Term& term, const std::array<Set, 3>& operands);
    /// Sorted. Not for `anything`.
    const std::vector<Bits>& operator[](Set set) const { return *sets_[set]; }
    /// About how many values have been handled.
    std::uint64_t work() const { return work_; }

private:
    Set compute(const Terms& terms, const runtime::Term& term, const std::array<Set, 3>& operands);

    std::map<std::vector<Bits>, Set> ids_;
    std::vector<const std::vector<Bits>*> sets_;
    std::map<std::array<std::uint32_t, 4>, Set> results_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::encoder
