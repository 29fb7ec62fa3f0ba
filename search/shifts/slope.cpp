#include "search/shifts/slope.hpp"

#include <algorithm>

#include "runtime/protocol/clock.hpp"

namespace plait::search {

namespace {

using runtime::low_bits;
using Form = Slope::Form;

constexpr Slope unknown_slope{.form = Form::unknown};

Slope make_slope(Bits step, Form form, unsigned bits, unsigned width) {
    bits = std::min(bits, width);
    form = bits == width ? Form::exact : form;
    step &= low_bits(bits);
    return step == 0 && form == Form::exact ? Slope{}
                                            : Slope{step, form, static_cast<std::uint8_t>(bits),
                                                    static_cast<std::uint8_t>(width)};
}

/// The low bits that no shift changes.
Bits still_bits(const Slope& slope) {
    return (slope.step - 1) & ~slope.step & low_bits(slope.bits);
}

/// N, if the value is 2^N - 1.
std::optional<unsigned> length_of_mask(Bits value) {
    unsigned length = 0;
    for (; (value & 1) != 0; value >>= 1) {
        ++length;
    }
    return value == 0 ? std::optional(length) : std::nullopt;
}

Slope slope_of_sum(const Slope& left, const Slope& right, bool subtracts, unsigned width) {
    const auto bits = [width](const Slope& slope) { return slope.is_flat() ? width : slope.bits; };
    return make_slope(subtracts ? left.step - right.step : left.step + right.step, Form::loose,
                      std::min<unsigned>(bits(left), bits(right)), width);
}

Slope slope_of_mask(const Slope& slope, Bits mask) {
    if ((mask & ~still_bits(slope)) == 0) {
        return {};
    }
    const std::optional<unsigned> length = length_of_mask(mask | still_bits(slope));
    return !length                 ? unknown_slope
           : *length <= slope.bits ? make_slope(slope.step, Form::exact, *length, slope.width)
                                   : slope;
}

Slope slope_of_shift(Operator op, const Slope& slope, Bits distance) {
    if (distance >= slope.bits) {
        return unknown_slope;
    }
    const auto count = static_cast<unsigned>(distance);
    if (op == Operator::shift_left) {
        return make_slope(slope.step << count, slope.form, slope.bits + count, slope.width);
    }
    return (slope.step & low_bits(count)) != 0
               ? unknown_slope
               : make_slope(slope.step >> count,
                            op == Operator::shift_right_logical ? slope.form : Form::loose,
                            slope.bits - count, slope.width);
}

Slope slope_with_constant(Operator op, const Slope& slope, Bits constant) {
    switch (op) {
        case Operator::multiply:
            return make_slope(slope.step * constant, Form::loose, slope.bits, slope.width);
        case Operator::bit_and: return slope_of_mask(slope, constant);
        case Operator::bit_or:
        case Operator::bit_xor: return (constant & ~still_bits(slope)) == 0 ? slope : unknown_slope;
        case Operator::unsigned_remainder:
            return constant != 0 && length_of_mask(constant - 1)
                       ? slope_of_mask(slope, constant - 1)
                       : unknown_slope;
        case Operator::shift_left:
        case Operator::shift_right_logical:
        case Operator::shift_right_arithmetic: return slope_of_shift(op, slope, constant);
        default: return unknown_slope;
    }
}

bool commutes(Operator op) {
    return op == Operator::multiply || op == Operator::bit_and || op == Operator::bit_or ||
           op == Operator::bit_xor;
}

bool is_equality(Operator op) {
    return op == Operator::equal || op == Operator::not_equal;
}

}  // namespace

Slope Slope::whole(Bits step, unsigned width) {
    return make_slope(step, Form::exact, width, width);
}

Bits Slope::before(Bits value, Bits shifts) const {
    const Bits others = form == Form::exact ? value & ~low_bits(bits) : 0;
    return others | ((value - shifts * step) & low_bits(bits));
}

Slope join(const Slope& first, const Slope& second) {
    return first == second ? first : unknown_slope;
}

Slope slope_of(const Instruction& instruction, const SlopedOperands& operands) {
    const auto& [left, right, third] = operands;
    if (std::ranges::all_of(operands, &Slope::is_flat, &SlopedOperand::slope)) {
        return {};
    }
    if (instruction.opcode == Opcode::copy) {
        return left.slope;
    }
    if (instruction.opcode == Opcode::select) {
        return left.slope.is_flat() ? join(right.slope, third.slope) : unknown_slope;
    }
    if (left.slope.form == Form::unknown || right.slope.form == Form::unknown) {
        return unknown_slope;
    }
    const Operator op = instruction.op;
    if (op == Operator::add || op == Operator::subtract) {
        return slope_of_sum(left.slope, right.slope, op == Operator::subtract, instruction.width);
    }
    if (op == Operator::resize || op == Operator::sign_extend) {
        const bool keeps_form = op == Operator::resize || !left.slope.is_whole();
        return make_slope(left.slope.step, keeps_form ? left.slope.form : Form::loose,
                          left.slope.bits, instruction.width);
    }
    if (is_equality(op)) {
        return left.slope == right.slope && left.slope.form == Form::exact ? Slope{}
                                                                           : unknown_slope;
    }
    return right.constant                  ? slope_with_constant(op, left.slope, *right.constant)
           : left.constant && commutes(op) ? slope_with_constant(op, right.slope, *left.constant)
                                           : unknown_slope;
}

std::optional<Slope> slope_in_range(const Instruction& instruction,
                                    const SlopedOperands& operands) {
    const Slope& left = operands[0].slope;
    const Slope& right = operands[1].slope;
    const Operator op = instruction.op;
    if (runtime::is_comparison(op)) {
        const auto is_linear = [](const Slope& slope) {
            return slope.is_flat() || slope.is_whole();
        };
        return is_linear(left) && is_linear(right) ? std::optional(Slope{}) : std::nullopt;
    }
    if (!left.is_whole()) {
        return std::nullopt;
    }
    const Bits constant = operands[1].constant.value_or(0);
    const bool divides = constant != 0 && left.step % constant == 0;
    switch (op) {
        case Operator::resize:
        case Operator::sign_extend: return Slope::whole(left.step, instruction.width);
        case Operator::bit_and:
            return constant != 0 && length_of_mask(constant) ? std::optional(left) : std::nullopt;
        case Operator::unsigned_divide:
        case Operator::signed_divide:
            return divides ? std::optional(Slope::whole(left.step / constant, left.width))
                           : std::nullopt;
        case Operator::unsigned_remainder:
        case Operator::signed_remainder: return divides ? std::optional(Slope{}) : std::nullopt;
        default: return std::nullopt;
    }
}

/// The operands rise evenly, so what holds at both ends holds in between.
bool stays_in_range(const Instruction& instruction, std::array<Bits, 2> values,
                    std::array<Bits, 2> steps) {
    const Bits highest = low_bits(instruction.operand_width - 1);
    std::array<Bits, 2> last = values;
    for (std::size_t side = 0; side < values.size(); ++side) {
        if (steps[side] != 0 &&
            (values[side] > highest ||
             steps[side] > (highest - values[side]) / runtime::clock_readings)) {
            return false;
        }
        last[side] += steps[side] * runtime::clock_readings;
    }
    const auto agrees = [&](Operator op) {
        return runtime::evaluate(op, instruction.operand_width, values[0], values[1]) ==
               runtime::evaluate(op, instruction.operand_width, last[0], last[1]);
    };
    if (is_equality(instruction.op)) {
        return agrees(Operator::unsigned_less) && agrees(Operator::unsigned_at_most);
    }
    return runtime::is_comparison(instruction.op)
               ? agrees(instruction.op)
               : instruction.op != Operator::bit_and || last[0] <= values[1];
}

}  // namespace plait::search
