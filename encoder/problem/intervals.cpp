#include "encoder/problem/intervals.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace plait::encoder {

namespace {

using runtime::low_bits;
using Ends = std::optional<std::pair<Bits, Bits>>;

Ends exactly(Bits value) {
    return std::pair(value, value);
}

/// Nothing if the values wrap round between the two.
Ends unless_wrapped(Bits low, Bits length, unsigned width) {
    low &= low_bits(width);
    return length <= low_bits(width) - low ? Ends({low, low + length}) : std::nullopt;
}

Ends ends_of_less(const Interval& left, const Interval& right) {
    return left.high < right.low ? exactly(1) : left.low >= right.high ? exactly(0) : std::nullopt;
}

Ends ends_of_signed_less(const Interval& left, const Interval& right, unsigned width) {
    const auto biased = [width](const Interval& each) {
        const Bits half = Bits{1} << (width - 1);
        const Ends ends = unless_wrapped(each.low + half, each.high - each.low, width);
        return ends ? Interval{ends->first, ends->second} : Interval::any(width, false);
    };
    return ends_of_less(biased(left), biased(right));
}

/// `width` is that of the first operand.
Ends ends_of(const runtime::Term& term, unsigned width, const Interval& left,
             const Interval& right) {
    const Bits ones = low_bits(term.width);
    const Bits length = left.high - left.low;
    const auto either_is = [&](Bits value) {
        return left == Interval{value, value} || right == Interval{value, value};
    };
    switch (term.op) {
        case Operator::add:
            return right.is_constant() ? unless_wrapped(left.low + right.low, length, width)
                                       : std::nullopt;
        case Operator::resize: return unless_wrapped(left.low, length, term.width);
        case Operator::sign_extend:
            return left.low >> (width - 1) == left.high >> (width - 1)
                       ? unless_wrapped(static_cast<Bits>(runtime::as_signed(left.low, width)),
                                        length, term.width)
                       : std::nullopt;
        case Operator::equal:
            return left.high < right.low || right.high < left.low ? exactly(0) : std::nullopt;
        case Operator::unsigned_less: return ends_of_less(left, right);
        case Operator::signed_less: return ends_of_signed_less(left, right, width);
        case Operator::bit_and: return either_is(0) ? exactly(0) : std::nullopt;
        case Operator::bit_or: return either_is(ones) ? exactly(ones) : std::nullopt;
        default: return std::nullopt;
    }
}

}  // namespace

Interval interval_of(const Terms& terms, const runtime::Term& term,
                     const std::array<Interval, 3>& operands) {
    const auto& [first, second, third] = operands;
    const auto used = std::span(operands).first(term.children().size());
    if (term.op == Operator::select && first.is_constant()) {
        return first.low != 0 ? second : third;
    }
    if (std::ranges::all_of(used, &Interval::is_constant)) {
        const Bits value = evaluate(terms, term, {first.low, second.low, third.low});
        return {value, value};
    }
    const bool follows_input = std::ranges::any_of(used, &Interval::follows_input);
    const Ends ends = ends_of(term, terms.width(term.operands[0]), first, second);
    return ends ? Interval::between(ends->first, ends->second, follows_input)
                : Interval::any(term.width, follows_input);
}

}  // namespace plait::encoder
