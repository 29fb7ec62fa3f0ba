#pragma once

#include <array>

#include "encoder/types.hpp"

namespace plait::encoder {

/// The values that a term may have while one input ranges over an interval, as unsigned numbers.
struct Interval {
    Bits low = 0;
    Bits high = 0;
    /// Executions that differ only in the input may differ in this term.
    bool follows_input = false;

    static Interval between(Bits low, Bits high, bool follows_input) {
        return {low, high, follows_input && low != high};
    }
    static Interval any(unsigned width, bool follows_input) {
        return {0, runtime::low_bits(width), follows_input};
    }
    bool is_constant() const { return low == high; }
    bool operator==(const Interval&) const = default;
};

/// Of a term that has operands, given theirs.
Interval interval_of(const Terms& terms, const runtime::Term& term,
                     const std::array<Interval, 3>& operands);

}  // namespace plait::encoder
