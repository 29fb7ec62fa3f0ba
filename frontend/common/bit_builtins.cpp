#include "frontend/common/bit_builtins.hpp"

#include <algorithm>
#include <map>

namespace plait::frontend {
namespace {

using Arguments = const std::vector<Value>&;

/// Alternating runs of `run` ones and `run` zeros, with ones lowest.
Bits stripes(unsigned run) {
    return ~Bits{0} / ((Bits{1} << run) + 1);
}

Value count_ones(Builder& builder, Value x) {
    for (unsigned run = 1; run < x.width; run *= 2) {
        const Value high =
            builder.binary(PLAIT_AND, builder.binary(PLAIT_LSHR, x, run), stripes(run));
        x = builder.binary(PLAIT_ADD, high, builder.binary(PLAIT_AND, x, stripes(run)));
    }
    return builder.resize(x, 32);
}

Value leading_zeros(Builder& builder, Value x) {
    for (unsigned run = 1; run < x.width; run *= 2) {
        x = builder.binary(PLAIT_OR, x, builder.binary(PLAIT_LSHR, x, run));
    }
    return count_ones(builder, builder.invert(x));
}

Value trailing_zeros(Builder& builder, Value x) {
    const Value below = builder.binary(PLAIT_SUB, x, 1);
    return count_ones(builder, builder.binary(PLAIT_AND, builder.invert(x), below));
}

/// A second argument is the result for zero, which is otherwise undefined.
template <Value (*count)(Builder&, Value)>
Value count_zeros(Builder& builder, Arguments in) {
    const Value is_zero = builder.binary(PLAIT_EQ, in[0], 0);
    const Value result = builder.variable(32);
    builder.choose(
        is_zero,
        [&] {
            if (in.size() > 1) {
                builder.assign(result, in[1]);
            } else {
                builder.fail(PLAIT_FAIL_CRASH,
                             "counting leading or trailing zeros of 0 is undefined");
            }
        },
        [&] { builder.assign(result, count(builder, in[0])); });
    return builder.read(result);
}

Value population(Builder& builder, Arguments in) {
    return count_ones(builder, in[0]);
}

Value parity(Builder& builder, Arguments in) {
    return builder.binary(PLAIT_AND, count_ones(builder, in[0]), 1);
}

Value first_set(Builder& builder, Arguments in) {
    const Value position = builder.binary(PLAIT_ADD, trailing_zeros(builder, in[0]), 1);
    return builder.binary(PLAIT_AND, position, builder.resize(builder.is_nonzero(in[0]), 32, true));
}

Value redundant_signs(Builder& builder, Arguments in) {
    const Value signs = builder.binary(PLAIT_ASHR, in[0], in[0].width - 1);
    return builder.binary(PLAIT_SUB,
                          leading_zeros(builder, builder.binary(PLAIT_XOR, in[0], signs)), 1);
}

template <unsigned unit>
Value reverse(Builder& builder, Arguments in) {
    Value x = in[0];
    for (unsigned run = unit; run < x.width; run *= 2) {
        const Value down =
            builder.binary(PLAIT_AND, builder.binary(PLAIT_LSHR, x, run), stripes(run));
        const Value up = builder.binary(PLAIT_SHL, builder.binary(PLAIT_AND, x, stripes(run)), run);
        x = builder.binary(PLAIT_OR, down, up);
    }
    return x;
}

template <plait_operator forward, plait_operator backward>
Value rotate(Builder& builder, Arguments in) {
    const unsigned width = in[0].width;
    const Value count = builder.binary(PLAIT_AND, builder.resize(in[1], width), width - 1);
    const Value rest =
        builder.binary(PLAIT_AND, builder.binary(PLAIT_SUB, constant(width, 0), count), width - 1);
    const Value moved = builder.binary(forward, in[0], count);
    return builder.binary(PLAIT_OR, moved, builder.binary(backward, in[0], rest));
}

Value magnitude(Builder& builder, Integer x) {
    if (!x.is_signed) {
        return x.value;
    }
    const Value signs = builder.binary(PLAIT_ASHR, x.value, x.value.width - 1);
    return builder.binary(PLAIT_SUB, builder.binary(PLAIT_XOR, x.value, signs), signs);
}

Value absolute(Builder& builder, Arguments in) {
    return magnitude(builder, {in[0], true});
}

Value is_negative(Builder& builder, Integer x) {
    return x.is_signed ? builder.binary(PLAIT_SLT, x.value, 0) : constant(1, 0);
}

/// For 128-bit operands, whose exact result fits no value: whether it differs from `wrapped`.
Value loses_high_bits(Builder& builder, plait_operator op, Integer left, Integer right,
                      Integer wrapped) {
    const Value left_sign = is_negative(builder, left);
    const Value right_sign = is_negative(builder, right);
    const Value sign = is_negative(builder, wrapped);
    if (op != PLAIT_MUL) {
        const Value carry = op == PLAIT_ADD ? builder.binary(PLAIT_ULT, wrapped.value, left.value)
                                            : builder.binary(PLAIT_ULT, left.value, right.value);
        Value high = builder.resize(left_sign, 8, true);
        high = builder.binary(op, high, builder.resize(right_sign, 8, true));
        high = builder.binary(op, high, builder.resize(carry, 8));
        return builder.binary(PLAIT_NE, high, builder.resize(sign, 8, true));
    }
    const Value a = magnitude(builder, left);
    const Value b = magnitude(builder, right);
    const Value divisor =
        builder.binary(PLAIT_OR, a, builder.resize(builder.binary(PLAIT_EQ, a, 0), widest));
    const Value most = builder.binary(PLAIT_UDIV, constant(widest, ~Bits{0}), divisor);
    const Value too_large = builder.binary(PLAIT_ULT, most, b);
    const Value flipped =
        builder.binary(PLAIT_NE, builder.binary(PLAIT_XOR, left_sign, right_sign), sign);
    return builder.binary(PLAIT_OR, too_large,
                          builder.binary(PLAIT_AND, flipped, builder.is_nonzero(wrapped.value)));
}

}  // namespace

BitBuiltin find_bit_builtin(std::string_view name) {
    static const std::map<std::string_view, BitBuiltin> builtins{
        {"abs", absolute},
        {"labs", absolute},
        {"llabs", absolute},
        {"bitreverse", reverse<1>},
        {"bswap", reverse<8>},
        {"clrsb", redundant_signs},
        {"clz", count_zeros<leading_zeros>},
        {"ctz", count_zeros<trailing_zeros>},
        {"ffs", first_set},
        {"parity", parity},
        {"popcount", population},
        {"rotateleft", rotate<PLAIT_SHL, PLAIT_LSHR>},
        {"rotateright", rotate<PLAIT_LSHR, PLAIT_SHL>}};
    for (const std::string_view suffix : {"", "l", "ll", "s", "g", "8", "16", "32", "64"}) {
        if (name.ends_with(suffix)) {
            const auto found = builtins.find(name.substr(0, name.size() - suffix.size()));
            if (found != builtins.end()) {
                return found->second;
            }
        }
    }
    return nullptr;
}

CheckedResult with_overflow_check(Builder& builder, plait_operator op, Integer left, Integer right,
                                  unsigned width, bool is_signed) {
    const unsigned widest_input = std::max({left.value.width, right.value.width, width});
    const unsigned wide = std::min(2 * std::max(widest_input, 8U), widest);
    left.value = builder.resize(left.value, wide, left.is_signed);
    right.value = builder.resize(right.value, wide, right.is_signed);
    const Value exact = builder.binary(op, left.value, right.value);
    const Value result = builder.resize(exact, width);
    Value overflows = builder.binary(PLAIT_NE, builder.resize(result, wide, is_signed), exact);
    if (2 * widest_input > wide) {
        overflows = builder.binary(PLAIT_OR, overflows,
                                   loses_high_bits(builder, op, left, right, {exact, is_signed}));
    }
    return {result, overflows};
}

}  // namespace plait::frontend
