#pragma once

#include <cstdint>

#include "runtime/bits.hpp"
#include "runtime/hooks.h"

namespace plait::runtime {

/// The interpreted operators. Instrumented code names the binary ones.
enum class Operator : std::uint8_t {
    add = PLAIT_ADD,
    subtract = PLAIT_SUB,
    multiply = PLAIT_MUL,
    unsigned_divide = PLAIT_UDIV,
    signed_divide = PLAIT_SDIV,
    unsigned_remainder = PLAIT_UREM,
    signed_remainder = PLAIT_SREM,
    bit_and = PLAIT_AND,
    bit_or = PLAIT_OR,
    bit_xor = PLAIT_XOR,
    shift_left = PLAIT_SHL,
    shift_right_logical = PLAIT_LSHR,
    shift_right_arithmetic = PLAIT_ASHR,
    equal = PLAIT_EQ,
    not_equal = PLAIT_NE,
    unsigned_less = PLAIT_ULT,
    unsigned_at_most = PLAIT_ULE,
    signed_less = PLAIT_SLT,
    signed_at_most = PLAIT_SLE,

    /// Truncates, or extends with zeros.
    resize,
    sign_extend,
    /// The second operand if the first is 1, else the third.
    select,
    constant,
    /// A value that an event yields, such as what a load read.
    variable,
    /// The entry at the second operand of the table that the first names, or 0 beyond its end. The
    /// name is a constant; see lookup_tables.hpp.
    lookup,
};

enum class OperatorClass : std::uint8_t {
    /// A number that is no operator.
    invalid,
    /// Two operands and a result, all of one width.
    arithmetic,
    comparison,
    other,
};

constexpr OperatorClass class_of(Operator op) {
    switch (op) {
        case Operator::add:
        case Operator::subtract:
        case Operator::multiply:
        case Operator::unsigned_divide:
        case Operator::signed_divide:
        case Operator::unsigned_remainder:
        case Operator::signed_remainder:
        case Operator::bit_and:
        case Operator::bit_or:
        case Operator::bit_xor:
        case Operator::shift_left:
        case Operator::shift_right_logical:
        case Operator::lookup:
        case Operator::shift_right_arithmetic: return OperatorClass::arithmetic;
        case Operator::equal:
        case Operator::not_equal:
        case Operator::unsigned_less:
        case Operator::unsigned_at_most:
        case Operator::signed_less:
        case Operator::signed_at_most: return OperatorClass::comparison;
        case Operator::resize:
        case Operator::sign_extend:
        case Operator::select:
        case Operator::constant:
        case Operator::variable: return OperatorClass::other;
    }
    return OperatorClass::invalid;
}

constexpr bool is_comparison(Operator op) {
    return class_of(op) == OperatorClass::comparison;
}

constexpr bool is_binary(Operator op) {
    return class_of(op) == OperatorClass::arithmetic || is_comparison(op);
}

/// A binary operator on operands of `width` bits. Bad operands give SMT-LIB's results, as in the
/// solver's circuits; programs branch around them.
Bits evaluate(Operator op, unsigned width, Bits left, Bits right);

}  // namespace plait::runtime
