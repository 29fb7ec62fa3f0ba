#include "solver/gates.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

namespace plait::solver {
namespace {

struct GatesTest : testing::Test {
    Sat sat;
    Gates gates{sat};
    Literal x = sat.fresh();
    Literal y = sat.fresh();
    Literal z = sat.fresh();

    // The inputs must force the output: its other value has no model.
    void expect_function(Literal output, const auto& function) {
        for (int row = 0; row < 8; ++row) {
            std::vector inputs{(row & 1) != 0 ? x : ~x, (row & 2) != 0 ? y : ~y,
                               (row & 4) != 0 ? z : ~z};
            ASSERT_EQ(sat.solve(inputs), Answer::satisfiable);
            inputs.push_back(function() ? ~output : output);
            ASSERT_EQ(sat.solve(inputs), Answer::unsatisfiable);
        }
    }

    void expect_truth_tables(Literal a, Literal b, Literal c) {
        const auto is = [&](Literal literal) { return sat.value(literal); };
        expect_function(gates.both(a, b), [&] { return is(a) && is(b); });
        expect_function(gates.either(a, b), [&] { return is(a) || is(b); });
        expect_function(gates.differ(a, b), [&] { return is(a) != is(b); });
        expect_function(gates.same(a, b), [&] { return is(a) == is(b); });
        expect_function(gates.select(a, b, c), [&] { return is(a) ? is(b) : is(c); });
        expect_function(gates.all({a, b, c}), [&] { return is(a) && is(b) && is(c); });
        expect_function(gates.any({a, b, c}), [&] { return is(a) || is(b) || is(c); });
    }
};

TEST_F(GatesTest, EveryMixOfInputsFollowsItsTruthTable) {
    const std::array inputs{always, never, x, ~x, y, ~y, z, ~z};
    for (const Literal a : inputs) {
        for (const Literal b : inputs) {
            for (const Literal c : inputs) {
                expect_truth_tables(a, b, c);
            }
        }
    }
}

TEST_F(GatesTest, TrivialGatesCostNothing) {
    EXPECT_EQ(gates.both(x, x), x);
    EXPECT_EQ(gates.both(x, ~x), never);
    EXPECT_EQ(gates.differ(always, x), ~x);
    EXPECT_EQ(gates.select(x, y, y), y);
    EXPECT_EQ(gates.select(x, never, always), ~x);
    EXPECT_EQ(gates.all({}), always);
    EXPECT_EQ(gates.all({x, always, x, x}), x);
    EXPECT_EQ(gates.any({x, y, z, ~y}), always);
    EXPECT_EQ(sat.clause_count(), 1U);
}

TEST_F(GatesTest, EqualGatesAreShared) {
    EXPECT_EQ(gates.both(x, y), ~gates.either(~y, ~x));
    EXPECT_EQ(gates.both(x, y), gates.all({y, x, y}));
    EXPECT_EQ(gates.differ(x, y), gates.same(y, ~x));
    EXPECT_EQ(gates.select(x, y, z), ~gates.select(~x, ~z, ~y));
    EXPECT_EQ(gates.all({x, y, z}), ~gates.any({~z, ~x, ~y}));
}

}  // namespace
}  // namespace plait::solver
