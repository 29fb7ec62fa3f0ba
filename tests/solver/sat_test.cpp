#include "solver/sat.hpp"

#include <gtest/gtest.h>

#include <array>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace plait::solver {
namespace {

// One pigeon more than there are holes: unsatisfiable, but only after many conflicts.
void add_pigeons(Sat& sat) {
    constexpr int holes = 6;
    std::vector<std::array<Literal, holes>> pigeons;
    while (pigeons.size() <= holes) {
        std::array<Literal, holes> pigeon;
        for (int hole = 0; hole < holes; ++hole) {
            pigeon[hole] = sat.fresh();
            for (const auto& other : pigeons) {
                sat.add({~pigeon[hole], ~other[hole]});
            }
        }
        sat.add(pigeon);
        pigeons.push_back(pigeon);
    }
}

TEST(Sat, ConstantsHoldBeforeAndAfterSolving) {
    Sat sat;
    EXPECT_TRUE(sat.value(always));
    EXPECT_EQ(sat.solve(std::array{never}), Answer::unsatisfiable);
    ASSERT_EQ(sat.solve(), Answer::satisfiable);
    EXPECT_TRUE(sat.value(always));
    EXPECT_FALSE(sat.value(Literal()));
    sat.add({never});
    EXPECT_EQ(sat.solve(), Answer::unsatisfiable);
}

TEST(Sat, AssumptionsLastForOneCall) {
    Sat sat;
    const Literal a = sat.fresh();
    const Literal b = sat.fresh();
    sat.freeze(a);
    sat.add({a, b});
    EXPECT_EQ(sat.solve(std::array{~a, ~b}), Answer::unsatisfiable);
    ASSERT_EQ(sat.solve(std::array{~a}), Answer::satisfiable);
    EXPECT_TRUE(sat.value(b));
}

TEST(Sat, ModelOutlivesNewClauses) {
    Sat sat;
    const Literal unused = sat.fresh();
    const Literal assumed = sat.fresh();
    const Literal a = sat.fresh();
    sat.add({a});
    ASSERT_EQ(sat.solve(std::array{assumed}), Answer::satisfiable);
    const Literal later = sat.fresh();
    sat.add({~a});
    EXPECT_TRUE(sat.value(a));
    EXPECT_TRUE(sat.value(assumed));
    EXPECT_FALSE(sat.value(unused));
    EXPECT_TRUE(sat.value(~later));
}

TEST(Sat, FollowsPreferredPhases) {
    for (const bool first : {false, true}) {
        Sat sat;
        const Literal a = sat.fresh();
        const Literal b = sat.fresh();
        sat.prefer(first ? a : ~a);
        sat.prefer(first ? ~b : b);
        sat.add({a, b});
        ASSERT_EQ(sat.solve(), Answer::satisfiable);
        EXPECT_EQ(sat.value(a), first);
        EXPECT_NE(sat.value(b), first);
    }
}

TEST(Sat, ConflictLimitLastsForOneCall) {
    Sat sat;
    add_pigeons(sat);
    EXPECT_EQ(sat.solve({}, 5), Answer::unknown);
    EXPECT_EQ(sat.solve(), Answer::unsatisfiable);
}

TEST(Sat, InterruptedSearchIsUnknownAndCanResume) {
    Sat sat;
    add_pigeons(sat);
    sat.set_interrupt([polls = 0]() mutable { return ++polls > 2; });
    EXPECT_EQ(sat.solve(), Answer::unknown);
    sat.set_interrupt({});
    EXPECT_EQ(sat.solve(), Answer::unsatisfiable);
}

TEST(Sat, WritesSimplifiedClausesAsDimacs) {
    Sat sat(SatOptions{.keep_clauses = true});
    const Literal a = sat.fresh();
    const Literal b = sat.fresh();
    sat.add({a, never, ~b});
    sat.add({b, always});
    std::ostringstream text;
    sat.write_dimacs(text);
    EXPECT_EQ(text.str(), "p cnf 3 2\n1 0\n2 -3 0\n");
}

TEST(Sat, RejectsMisuse) {
    Sat sat;
    std::ostringstream text;
    sat.set_option("seed", 7);
    EXPECT_THROW(sat.set_option("no-such-option", 1), std::logic_error);
    EXPECT_THROW(sat.write_dimacs(text), std::logic_error);
    sat.add({sat.fresh()});
    EXPECT_THROW(sat.set_option("seed", 8), std::logic_error);
    EXPECT_THROW(sat.add({Literal(3)}), std::logic_error);
}

}  // namespace
}  // namespace plait::solver
