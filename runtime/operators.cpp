#include "runtime/operators.hpp"

#include "runtime/hooks.h"
#include "runtime/lookup_tables.hpp"

namespace plait::runtime {

static_assert(static_cast<int>(Operator::bit_and) == PLAIT_AND);
static_assert(static_cast<int>(Operator::signed_at_most) == PLAIT_SLE);

namespace {

bool is_negative(Bits bits, unsigned width) {
    return as_signed(bits, width) < 0;
}

Bits magnitude(Bits bits, unsigned width) {
    return is_negative(bits, width) ? -bits & low_bits(width) : bits;
}

Bits unmasked(Operator op, unsigned width, Bits left, Bits right) {
    switch (op) {
        case Operator::add: return left + right;
        case Operator::subtract: return left - right;
        case Operator::multiply: return left * right;
        case Operator::unsigned_divide: return right == 0 ? ~Bits{0} : left / right;
        case Operator::unsigned_remainder: return right == 0 ? left : left % right;
        case Operator::signed_divide: {
            const Bits quotient = unmasked(Operator::unsigned_divide, width, magnitude(left, width),
                                           magnitude(right, width));
            return is_negative(left, width) != is_negative(right, width) ? -quotient : quotient;
        }
        case Operator::signed_remainder: {
            const Bits rest = unmasked(Operator::unsigned_remainder, width, magnitude(left, width),
                                       magnitude(right, width));
            return is_negative(left, width) ? -rest : rest;
        }
        case Operator::bit_and: return left & right;
        case Operator::bit_or: return left | right;
        case Operator::bit_xor: return left ^ right;
        case Operator::shift_left: return right >= width ? 0 : left << right;
        case Operator::shift_right_logical: return right >= width ? 0 : left >> right;
        case Operator::shift_right_arithmetic:
            return static_cast<Bits>(as_signed(left, width) >>
                                     (right >= width ? width - 1 : right));
        case Operator::equal: return left == right;
        case Operator::not_equal: return left != right;
        case Operator::unsigned_less: return left < right;
        case Operator::unsigned_at_most: return left <= right;
        case Operator::signed_less: return as_signed(left, width) < as_signed(right, width);
        case Operator::signed_at_most: return as_signed(left, width) <= as_signed(right, width);
        case Operator::lookup: {
            const std::span<const std::uint32_t> table = table_named(static_cast<TableName>(left));
            return right < table.size() ? table[static_cast<std::size_t>(right)] : 0;
        }
        default: __builtin_trap();
    }
}

}  // namespace

Bits evaluate(Operator op, unsigned width, Bits left, Bits right) {
    return unmasked(op, width, left, right) & low_bits(width);
}

}  // namespace plait::runtime
