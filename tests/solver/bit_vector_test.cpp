#include "solver/bit_vector.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <random>
#include <stdexcept>

namespace plait::solver {
namespace {

using SignedBits = __int128;

// Two operands as native numbers.
struct Native {
    std::size_t width;
    Bits a;
    Bits b;

    Bits truncated(Bits bits) const { return bits << (128 - width) >> (128 - width); }
    SignedBits extended(Bits bits) const {
        return static_cast<SignedBits>(bits << (128 - width)) >> (128 - width);
    }
    SignedBits signed_a() const { return extended(a); }
    SignedBits signed_b() const { return extended(b); }
};

Bits native_signed_divide(Native n) {
    if (n.b == 0) {
        return n.signed_a() < 0 ? 1 : ~Bits{0};
    }
    return n.signed_b() == -1 ? -n.a : static_cast<Bits>(n.signed_a() / n.signed_b());
}

Bits native_signed_remainder(Native n) {
    if (n.b == 0) {
        return n.a;
    }
    return n.signed_b() == -1 ? 0 : n.signed_a() % n.signed_b();
}

template <auto Compare>
BitVector one_bit(Gates& gates, const BitVector& a, const BitVector& b) {
    return {Compare(gates, a, b)};
}

BitVector minimum(Gates& gates, const BitVector& a, const BitVector& b) {
    return select(gates, unsigned_less(gates, a, b), a, b);
}

struct Operator {
    const char* name;
    BitVector (*circuit)(Gates&, const BitVector&, const BitVector&);
    Bits (*native)(Native);

    friend std::ostream& operator<<(std::ostream& out, const Operator& op) {
        return out << op.name;
    }
};

const auto operators = std::to_array<Operator>({
    {"add", add, [](Native n) { return n.a + n.b; }},
    {"subtract", subtract, [](Native n) { return n.a - n.b; }},
    {"multiply", multiply, [](Native n) { return n.a * n.b; }},
    {"unsigned_divide", unsigned_divide, [](Native n) { return n.b == 0 ? ~Bits{0} : n.a / n.b; }},
    {"signed_divide", signed_divide, native_signed_divide},
    {"unsigned_remainder", unsigned_remainder, [](Native n) { return n.b == 0 ? n.a : n.a % n.b; }},
    {"signed_remainder", signed_remainder, native_signed_remainder},
    {"bit_and", bit_and, [](Native n) { return n.a & n.b; }},
    {"bit_or", bit_or, [](Native n) { return n.a | n.b; }},
    {"bit_xor", bit_xor, [](Native n) { return n.a ^ n.b; }},
    {"shift_left", shift_left, [](Native n) { return n.b < n.width ? n.a << n.b : 0; }},
    {"shift_right_logical", shift_right_logical,
     [](Native n) { return n.b < n.width ? n.a >> n.b : 0; }},
    {"shift_right_arithmetic", shift_right_arithmetic,
     [](Native n) -> Bits { return n.signed_a() >> std::min<Bits>(n.b, n.width - 1); }},
    {"equal", one_bit<equal>, [](Native n) -> Bits { return n.a == n.b; }},
    {"unsigned_less", one_bit<unsigned_less>, [](Native n) -> Bits { return n.a < n.b; }},
    {"signed_less", one_bit<signed_less>,
     [](Native n) -> Bits { return n.signed_a() < n.signed_b(); }},
    {"minimum", minimum, [](Native n) { return std::min(n.a, n.b); }},
});

BitVector variable(Sat& sat, std::size_t significant, std::size_t width, bool is_signed = false) {
    BitVector vector(significant);
    std::ranges::generate(vector, [&] { return sat.fresh(); });
    vector.resize(width, is_signed ? vector.back() : never);
    return vector;
}

// Constants, variables and repeated literals, below a zero or sign extension.
BitVector random_operand(Sat& sat, std::size_t width, std::mt19937_64& random) {
    const std::size_t most = random() % 4 == 0 ? width : std::min<std::size_t>(width, 8);
    BitVector vector = variable(sat, 1 + random() % most, width, random() % 2 == 0);
    const auto constant_share = random() % 3;
    for (std::size_t i = 0; i < most; ++i) {
        if (random() % 2 < constant_share) {
            vector[i] = random() % 2 == 0 ? always : never;
        } else if (i > 0 && random() % 8 == 0) {
            vector[i] = vector[i - 1];
        }
    }
    return vector;
}

struct Arithmetic : testing::TestWithParam<Operator> {
    // Sets each variable from `next_bit`, and compares the circuit's output with native arithmetic.
    static void check(Gates& gates, const BitVector& a, const BitVector& b, auto next_bit) {
        const BitVector output = GetParam().circuit(gates, a, b);
        std::vector<Literal> inputs;
        for (const BitVector* operand : {&a, &b}) {
            for (const Literal bit : *operand) {
                if (!bit.is_constant() &&
                    (inputs.empty() || bit.variable() > inputs.back().variable())) {
                    inputs.push_back(next_bit() ? bit : ~bit);
                }
            }
        }
        Sat& sat = gates.sat();
        ASSERT_EQ(sat.solve(inputs), Answer::satisfiable);
        const Native native{a.size(), value_of(sat, a), value_of(sat, b)};
        ASSERT_EQ(value_of(sat, output), native.truncated(GetParam().native(native)))
            << testing::PrintToString(native.a) << " and " << testing::PrintToString(native.b)
            << " at width " << native.width;
    }
};

TEST_P(Arithmetic, MatchesOnAllSmallOperands) {
    for (std::size_t width = 1; width <= 5; ++width) {
        Sat sat;
        Gates gates(sat);
        const BitVector a = variable(sat, width, width);
        const BitVector b = variable(sat, width, width);
        for (unsigned pair = 0; pair < 1U << (2 * width); ++pair) {
            const auto next_bit = [pair, i = 0]() mutable { return (pair >> i++ & 1) != 0; };
            const BitVector fixed_b = constant(width, pair >> width);
            check(gates, a, b, next_bit);
            check(gates, a, fixed_b, next_bit);
            check(gates, constant(width, pair), fixed_b, next_bit);
        }
    }
}

TEST_P(Arithmetic, MatchesOnSeededOperandsOfEveryShape) {
    std::mt19937_64 random(1);
    for (const std::size_t width : {3, 7, 8, 13, 32, 64, 65, 128}) {
        for (int shape = 0; shape < 25; ++shape) {
            Sat sat;
            Gates gates(sat);
            const BitVector a = random_operand(sat, width, random);
            const BitVector b = random_operand(sat, width, random);
            for (int sample = 0; sample < 6; ++sample) {
                check(gates, a, b, [&] { return random() % 2 == 0; });
            }
        }
    }
}

TEST_P(Arithmetic, HighZerosAreFree) {
    const auto cost = [](std::size_t width) {
        Sat sat;
        Gates gates(sat);
        GetParam().circuit(gates, variable(sat, 3, width), variable(sat, 3, width));
        return sat.clause_count();
    };
    EXPECT_EQ(cost(128), cost(16));
}

TEST_P(Arithmetic, RejectsOperandsOfDifferentWidths) {
    Sat sat;
    Gates gates(sat);
    EXPECT_THROW(GetParam().circuit(gates, constant(8, 1), constant(9, 1)), std::logic_error);
}

INSTANTIATE_TEST_SUITE_P(Operators, Arithmetic, testing::ValuesIn(operators));

TEST(BitVector, SignExtensionIsFree) {
    const auto cost = [](std::size_t width) {
        Sat sat;
        Gates gates(sat);
        const BitVector a = variable(sat, 4, width, true);
        const BitVector b = variable(sat, 4, width, true);
        for (const auto circuit : {add, subtract, multiply, signed_divide, signed_remainder,
                                   one_bit<equal>, one_bit<unsigned_less>, one_bit<signed_less>}) {
            circuit(gates, a, b);
        }
        return sat.clause_count();
    };
    EXPECT_EQ(cost(128), cost(16));
}

TEST(BitVector, PowersOfTwoNeedNoGates) {
    Sat sat;
    Gates gates(sat);
    const BitVector a = variable(sat, 64, 64);
    const BitVector eight = constant(64, 8);
    EXPECT_EQ(multiply(gates, eight, a), shift_left(gates, a, constant(64, 3)));
    EXPECT_EQ(unsigned_divide(gates, a, eight), shift_right_logical(gates, a, constant(64, 3)));
    EXPECT_EQ(unsigned_remainder(gates, a, eight), bit_and(gates, a, constant(64, 7)));
    EXPECT_EQ(sat.clause_count(), 1U);
}

}  // namespace
}  // namespace plait::solver
