#include <gtest/gtest.h>

#include "tests/encoder/problem_sketch.hpp"
#include "tests/encoder/sat/sketched_formula.hpp"

namespace plait::encoder {
namespace {

class ThreadClauses : public testing::Test, protected ProblemSketch {};

TEST_F(ThreadClauses, AModelIsAPrefix) {
    StepRef first;
    StepRef second;
    add_thread([&] {
        first = add({});
        second = add({});
    });
    SketchedFormula clauses(finish(), {});
    EXPECT_TRUE(clauses.allows({~clauses.executed(first)}));
    EXPECT_TRUE(clauses.allows({clauses.executed(first), ~clauses.executed(second)}));
    EXPECT_FALSE(clauses.allows({~clauses.executed(first), clauses.executed(second)}));
}

TEST_F(ThreadClauses, AMergeTakesWhatItsPathPasses) {
    std::vector<TermId> observed;
    add_thread([&] {
        const TermId chosen = choose(3);
        observed = {chosen, when(is(chosen, 1), [&] { add({}); })};
    });
    EXPECT_EQ(SketchedFormula(finish(), {}).outcomes(observed), (Outcomes{{0, 0}, {1, 1}, {2, 0}}));
}

TEST_F(ThreadClauses, AGoalEndsItsThread) {
    add_thread([&] {
        const TermId chosen = choose(2);
        goal_if(is(chosen, 1));
        goal_if(is(chosen, 1));
    });
    SketchedFormula clauses(finish(), {});
    const Formula& formula = clauses.formula;
    EXPECT_TRUE(clauses.allows({formula.goals[0]}));
    EXPECT_FALSE(clauses.allows({formula.goals[1]}));
    EXPECT_FALSE(clauses.allows({formula.goals[0], formula.ended(0)}));
}

TEST_F(ThreadClauses, CreationAndJoinsTieTheCutsTogether) {
    add_threads({[] {}});
    const Problem& problem = finish();
    const StepRef creation{0, 1};
    const StepRef joining{0, 2};
    for (const bool synchronised : {false, true}) {
        SketchedFormula clauses(problem, {});
        if (synchronised) {
            encode_synchronisation(clauses.formula);
        }
        const Literal started = clauses.executed({1, 0});
        EXPECT_NE(clauses.allows({started, ~clauses.executed(creation)}), synchronised);
        EXPECT_NE(clauses.allows({clauses.executed(joining), ~clauses.formula.ended(1)}),
                  synchronised);
        EXPECT_TRUE(clauses.allows({clauses.executed(creation), ~started}));
        EXPECT_TRUE(clauses.allows({clauses.formula.ended(0)}));
    }
}

}  // namespace
}  // namespace plait::encoder
