#include "runtime/graph/terms.hpp"

#include <gtest/gtest.h>

#include <random>

namespace plait::runtime {
namespace {

/// Builds random terms, and keeps beside each the value that its unsimplified form has.
class Sampler {
public:
    explicit Sampler(unsigned seed) : random_(seed) {}

    struct Sample {
        TermId term;
        Bits value;
    };

    Sample make(unsigned width, unsigned depth) {
        switch (depth == 0 ? random_() % 2 : 2 + random_() % 6) {
            case 0: {
                const Bits value = telling_value(width);
                return {terms_.constant(width, value), value};
            }
            case 1: {
                const TermId term = terms_.variable(width, random_() % 2);
                return {term, values_.try_emplace(term, telling_value(width)).first->second};
            }
            case 2: return resized(width, depth);
            case 3: {
                const Sample condition = make(1, depth - 1);
                const Sample first = make(width, depth - 1);
                const Sample second = make(width, random_() % depth);
                return {terms_.select(condition.term, first.term, second.term),
                        condition.value != 0 ? first.value : second.value};
            }
            default: return binary(width, depth);
        }
    }

    Bits value_of(TermId root) {
        terms_.walk(
            root, [this](TermId id) { return values_.contains(id); },
            [this](TermId id) {
                const Term& term = terms_[id];
                std::array<Bits, 3> operands{};
                for (std::size_t index = 0; index < term.children().size(); ++index) {
                    operands[index] = values_.at(term.operands[index]);
                }
                values_[id] = term.op == Operator::constant ? term.constant
                                                            : evaluate(terms_, term, operands);
            });
        return values_.at(root);
    }

    unsigned any_width() { return std::array{1U, 3U, 8U, 64U, 128U}[random_() % 5]; }

private:
    Bits telling_value(unsigned width) {
        const std::array<Bits, 6> values{
            0, 1, 2, ~Bits{0}, Bits{1} << (width - 1), Bits{random_()} << 64 | random_()};
        return values[random_() % values.size()] & low_bits(width);
    }

    Sample resized(unsigned width, unsigned depth) {
        const unsigned from = any_width();
        const Sample inner = make(from, depth - 1);
        if (random_() % 2 == 0) {
            return {terms_.resize(inner.term, width), inner.value & low_bits(width)};
        }
        return {terms_.sign_extend(inner.term, width),
                static_cast<Bits>(as_signed(inner.value, from)) & low_bits(width)};
    }

    Sample binary(unsigned width, unsigned depth) {
        const auto last = width == 1 ? Operator::signed_at_most : Operator::shift_right_arithmetic;
        const auto op = static_cast<Operator>(random_() % (static_cast<unsigned>(last) + 1));
        const unsigned operand_width = is_comparison(op) ? any_width() : width;
        const Sample left = make(operand_width, depth - 1);
        const Sample right = make(operand_width, random_() % depth);
        return {terms_.binary(op, left.term, right.term),
                evaluate(op, operand_width, left.value, right.value)};
    }

    std::mt19937_64 random_;
    Terms terms_;
    std::unordered_map<TermId, Bits> values_;
};

TEST(Terms, SimplifyingKeepsValues) {
    for (unsigned seed = 0; seed < 2000; ++seed) {
        Sampler sampler(seed);
        for (int trial = 0; trial < 50; ++trial) {
            const auto [term, value] = sampler.make(sampler.any_width(), 3);
            ASSERT_TRUE(sampler.value_of(term) == value) << "seed " << seed;
        }
    }
}

TEST(Terms, TheNanosecondsOfADeadlineAreValidWhateverTheClockSays) {
    Terms terms;
    const TermId seconds = terms.with(Operator::bit_and, terms.variable(64, 0), 0xfffffff);
    const TermId nanoseconds = terms.with(
        Operator::multiply, terms.with(Operator::signed_remainder, seconds, 1000), 1'000'000);
    const TermId read = terms.extract(terms.concatenate(seconds, nanoseconds), 64, 64);
    EXPECT_EQ(read, nanoseconds);
    EXPECT_EQ(terms.with(Operator::unsigned_less, read, 1'000'000'000), Terms::yes);
    EXPECT_FALSE(terms.is_constant(terms.with(Operator::unsigned_less, read, 999'000'000)));
}

TEST(Terms, ACounterDiffersFromItsSuccessor) {
    Terms terms;
    const TermId counter = terms.with(Operator::add, terms.variable(32, 0), 5);
    EXPECT_EQ(terms.binary(Operator::not_equal, counter, terms.with(Operator::add, counter, 1)),
              Terms::yes);
}

}  // namespace
}  // namespace plait::runtime
