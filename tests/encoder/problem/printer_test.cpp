#include "encoder/problem/printer.hpp"

#include <gtest/gtest.h>

#include "tests/encoder/problem_sketch.hpp"

namespace plait::encoder {
namespace {

class Printing : public testing::Test, protected ProblemSketch {};

TEST_F(Printing, ShowsCellsStepsTransactionsAndGoals) {
    std::vector<RaceGoal::Side> sides;
    add_threads({[&] {
        sides.push_back({store(y, fetch_add(x, 2)), true, true});
        goal_if(is(load(y), 3));
    }});
    add_race(sides);
    Problem& problem = finish();
    problem.deadlock = problem.add_goal({GoalKind::deadlock});
    EXPECT_EQ(print(problem), R"(c0: data at 0x1000, width 4, initially 0
c1: data at 0x1004, width 4, initially 0
thread 0
*   0: start; -> 1
*   1: create 1; -> 2
*   2: join 1; -> 3
*   3: end
thread 1
*   0: start; -> 1
*   1: access; v0 = c0; c0 = (v0 + 2); -> 2
*   2: access; c1 = v0; -> 3; may race
*   3: access; v1 = c1; -> 4
    4: branch on (v1 == 3); 1 -> 5; -> 6(0)
    5: goal 0 (branch)
    6: merge(v2); -> 7
*   7: end
goal 1 (race); 1:2 plain write
goal 2 (deadlock)
)");
}

TEST_F(Printing, ShowsOrdersConditionsAndMutexes) {
    Problem& problem = finish();
    const TermId old = problem.fresh_variable(width);
    const Step exchange{.reads = {{x, old}},
                        .writes = {{x, number(1), is(old, 0)}},
                        .order = MemoryOrder::acq_rel,
                        .failure_order = MemoryOrder::relaxed,
                        .drains = true,
                        .mutexes = {3, 4},
                        .keeps_locked = {{0, Terms::yes}}};
    EXPECT_EQ(print(problem, exchange),
              "access acq_rel or relaxed; v0 = c0; c0 = 1 if (v0 == 0); drains; under m3, m4; "
              "keeps 0 if 1");
}

TEST_F(Printing, CutsATermShortThatWouldTakeForever) {
    Problem& problem = finish();
    TermId power = problem.fresh_variable(width);
    for (int squarings = 0; squarings < 100; ++squarings) {
        power = terms().binary(Operator::multiply, power, power);
    }
    EXPECT_LT(print(problem, {.writes = {{x, power}}}).size(), 400U);
}

TEST_F(Printing, TakesABrokenStep) {
    const Problem& problem = finish();
    EXPECT_EQ(print(problem, {.kind = StepKind::goal, .target = 9, .writes = {{7, 12345}}}),
              "goal 9; c7 = ?");
}

}  // namespace
}  // namespace plait::encoder
