#include "search/shifts/slope.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "runtime/protocol/clock.hpp"

namespace plait::search {
namespace {

using runtime::low_bits;
using Form = Slope::Form;

Instruction computation(Operator op, unsigned operand_width, unsigned width) {
    return {.opcode = Opcode::evaluate,
            .op = op,
            .width = static_cast<std::uint8_t>(width),
            .operand_width = static_cast<std::uint8_t>(operand_width)};
}

/// A value in a state and in the state one shift before, and what the analysis knows of it.
struct Followed {
    SlopedOperand operand;
    unsigned width;
    Bits now;
    Bits before;
};

Bits result_of(const Instruction& instruction, Bits left, Bits right) {
    const unsigned width = instruction.operand_width;
    const Bits result = instruction.op == Operator::resize ? left
                        : instruction.op == Operator::sign_extend
                            ? static_cast<Bits>(runtime::as_signed(left, width))
                            : runtime::evaluate(instruction.op, width, left, right);
    return result & low_bits(instruction.width);
}

class RandomExpression {
public:
    explicit RandomExpression(unsigned seed) : random_(seed) {
        const Slope stride = Slope::whole(Bits{1} << below(4), 8);
        for (int counter = 0; counter < 2; ++counter) {
            const Bits value = below(256);
            values_.push_back({{stride, {}}, 8, value, stride.before(value, 1)});
        }
        // Wider cells that they are copied to, with whatever those held before.
        Slope copied = stride;
        copied.width = 16;
        for (int cell = 0; cell < 2; ++cell) {
            const Bits value = below(3) << 14 | below(256);
            values_.push_back(
                {{copied, {}}, 16, value, (value & ~Bits{255}) | stride.before(value & 255, 1)});
        }
    }

    const Followed& grow() {
        const Followed left = values_[below(values_.size())];
        Followed right = values_[below(values_.size())];
        if (right.width != left.width || below(2) == 0) {
            const Bits power = Bits{1} << below(left.width);
            const std::array<Bits, 5> kinds{power, power - 1, -power, below(9), below(256)};
            const Bits value = kinds[below(kinds.size())] & low_bits(left.width);
            right = {{{}, value}, left.width, value, value};
        }
        const auto op = static_cast<Operator>(below(static_cast<unsigned>(Operator::select)));
        unsigned width = runtime::is_comparison(op) ? 1 : left.width;
        if (!runtime::is_binary(op)) {
            right = {};
            width = op == Operator::resize ? 4 << below(3) : std::max(16U, width);
        }
        const Instruction instruction = computation(op, left.width, width);
        return values_.emplace_back(
            Followed{{slope_of(instruction, {left.operand, right.operand, {}}), {}},
                     width,
                     result_of(instruction, left.now, right.now),
                     result_of(instruction, left.before, right.before)});
    }

private:
    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

    std::mt19937 random_;
    std::vector<Followed> values_;
};

TEST(Slopes, SayWhatAShiftDoesToAnyExpression) {
    std::map<Form, int> seen;
    for (unsigned seed = 0; seed < 30'000; ++seed) {
        RandomExpression expression(seed);
        for (int depth = 0; depth < 8; ++depth) {
            const Followed& value = expression.grow();
            const Slope& slope = value.operand.slope;
            ++seen[slope.form];
            const Bits known = slope.form == Form::loose ? low_bits(slope.bits) : ~Bits{0};
            ASSERT_TRUE(slope.form == Form::unknown ||
                        (value.before & known) ==
                            (slope.is_flat() ? value.now : slope.before(value.now, 1)))
                << "seed " << seed << ", depth " << depth;
        }
    }
    for (const Form form : {Form::flat, Form::exact, Form::loose, Form::unknown}) {
        EXPECT_GT(seen[form], 1000);
    }
}

TEST(Slopes, LetTheClockBeComparedWithThePastAndWithNever) {
    const Instruction less = computation(Operator::signed_less, 64, 1);
    const Instruction equal = computation(Operator::equal, 64, 1);
    for (const Instruction& test : {less, equal}) {
        EXPECT_TRUE(stays_in_range(test, {1000, 0}, {1, 0}));
        EXPECT_TRUE(stays_in_range(test, {1000, low_bits(63)}, {1, 0}));
        EXPECT_FALSE(stays_in_range(test, {1000, 1001}, {1, 0}));
        EXPECT_FALSE(stays_in_range(test, {1000, 1000 + runtime::clock_readings}, {1, 0}));
    }
    EXPECT_TRUE(stays_in_range(less, {1000, 1001}, {1, 1}));
}

TEST(Slopes, LetNoReadingWrapUnseen) {
    EXPECT_FALSE(stays_in_range(computation(Operator::unsigned_less, 32, 1), {5, 9}, {1000, 1000}));
    EXPECT_FALSE(stays_in_range(computation(Operator::bit_and, 64, 64), {5, 255}, {1, 0}));
    EXPECT_TRUE(stays_in_range(computation(Operator::bit_and, 64, 64), {5, low_bits(28)}, {1, 0}));
}

}  // namespace
}  // namespace plait::search
