#pragma once

#include <cstdint>

#include "runtime/bits.hpp"

namespace plait::runtime {

/// The interpreted operators. The binary ones are numbered as in `plait_operator`.
enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    unsigned_divide,
    signed_divide,
    unsigned_remainder,
    signed_remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right_logical,
    shift_right_arithmetic,
    equal,
    not_equal,
    unsigned_less,
    unsigned_at_most,
    signed_less,
    signed_at_most,

    /// Truncates, or extends with zeros.
    resize,
    sign_extend,
    /// The second operand if the first is 1, else the third.
    select,
    constant,
    /// A value that an event yields, such as what a load read.
    variable,
};

constexpr bool is_binary(Operator op) {
    return op <= Operator::signed_at_most;
}

constexpr bool is_comparison(Operator op) {
    return op >= Operator::equal && op <= Operator::signed_at_most;
}

/// A binary operator on operands of `width` bits. Bad operands give SMT-LIB's results, as in the
/// solver's circuits; programs branch around them.
Bits evaluate(Operator op, unsigned width, Bits left, Bits right);

}  // namespace plait::runtime
