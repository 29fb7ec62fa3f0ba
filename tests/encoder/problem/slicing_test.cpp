#include "encoder/problem/slicing.hpp"

#include <gtest/gtest.h>

#include "encoder/problem/printer.hpp"
#include "encoder/problem/validator.hpp"
#include "tests/encoder/problem_sketch.hpp"

namespace plait::encoder {
namespace {

class Slicing : public testing::Test, protected ProblemSketch {
protected:
    using Lines = std::vector<std::string>;

    explicit Slicing(runtime::MemoryModel model = runtime::MemoryModel::sc)
        : ProblemSketch(model) {}

    const Problem& sliced() {
        Problem& problem = finish();
        EXPECT_EQ(find_flaw(problem), std::nullopt);
        slice(problem);
        EXPECT_EQ(find_flaw(problem), std::nullopt);
        return problem;
    }

    /// The steps between the thread's start and end.
    static Lines body_of(const Problem& problem, ThreadId thread) {
        Lines lines;
        for (StepId id = 1; id + 1 < problem.threads[thread].size(); ++id) {
            lines.push_back(print(problem, problem[{thread, id}]));
        }
        return lines;
    }
};

class SlicingUnderTso : public Slicing {
protected:
    SlicingUnderTso() : Slicing(runtime::MemoryModel::tso) {}
};

TEST_F(Slicing, WithoutGoalsOnlyCreationAndJoinsAreLeft) {
    add_threads({[&] { when(is(load(x), 1), [&] { store(y, choose(2)); }); }});
    const Problem& problem = sliced();
    EXPECT_EQ(body_of(problem, 0), (Lines{"create 1; -> 2", "join 1; -> 3"}));
    EXPECT_EQ(body_of(problem, 1), Lines{});
    EXPECT_TRUE(problem.cells.empty());
}

TEST_F(Slicing, KeepsTheCellThatAGoalTestsAndNumbersItAnew) {
    add_threads({[&] { goal_if(is(load(y), 1)); },
                 [&] {
                     store(x, number(1));
                     store(y, number(1));
                 }});
    const Problem& problem = sliced();
    EXPECT_EQ(body_of(problem, 1), (Lines{"access; v0 = c0; -> 2",
                                          "branch on (v0 == 1); 1 -> 3; -> 4", "goal 0 (branch)"}));
    EXPECT_EQ(body_of(problem, 2), Lines{"access; c0 = 1; -> 2"});
    ASSERT_EQ(problem.cells.size(), 1U);
    EXPECT_EQ(problem.cells[0].address, runtime::TraceBuilder::y);
}

TEST_F(Slicing, FollowsDataThroughOtherThreads) {
    add_threads({[&] { goal_if(is(load(y), 1)); }, [&] { store(y, load(x)); },
                 [&] { store(x, choose(2)); }});
    const Problem& problem = sliced();
    EXPECT_EQ(body_of(problem, 2), (Lines{"access; v2 = c0; -> 2", "access; c1 = v2; -> 3"}));
    EXPECT_EQ(body_of(problem, 3), (Lines{"choice(v3) 2; -> 2", "access; c0 = v3; -> 3"}));
}

TEST_F(Slicing, KeepsABranchThatDecidesANeededStore) {
    add_threads({[&] { goal_if(is(load(y), 1)); },
                 [&] { when(is(load(x), 0), [&] { store(y, number(1)); }); }});
    EXPECT_EQ(body_of(sliced(), 2),
              (Lines{"access; v2 = c0; -> 2", "branch on (v2 == 0); 1 -> 3; -> 4",
                     "access; c1 = 1; -> 4"}));
}

TEST_F(Slicing, KeepsABranchWhoseArmsOnlyPassDifferentValues) {
    add_threads({[&] { goal_if(when(is(load(x), 0), [&] { store(y, number(1)); })); }});
    EXPECT_EQ(body_of(sliced(), 1),
              (Lines{"access; v0 = c0; -> 2", "branch on (v0 == 0); 1 -> 3(1); -> 3(0)",
                     "merge(v1); -> 4", "branch on v1; 1 -> 5; -> 6", "goal 0 (branch)"}));
}

TEST_F(Slicing, AWaitNeedsWhatEndsIt) {
    add_threads({[&] { await(x, 3); }, [&] { store(x, number(3)); }});
    const Problem& problem = sliced();
    EXPECT_EQ(body_of(problem, 1), Lines{"access; v0 = c0; await (v0 == 3); -> 2"});
    EXPECT_EQ(body_of(problem, 2), Lines{"access; c0 = 3; -> 2"});
}

TEST_F(Slicing, ARaceKeepsItsStepsButNotTheirValues) {
    std::vector<RaceGoal::Side> sides;
    const Body writer = [&] { sides.push_back({store(x, load(y)), true, true}); };
    add_threads({writer, writer});
    add_race(sides);
    const Problem& problem = sliced();
    EXPECT_EQ(body_of(problem, 1), Lines{"access; -> 2; may race"});
    EXPECT_EQ(problem.races.at(0).sides.at(1).step, (StepRef{2, 1}));
}

TEST_F(Slicing, ANewRowMattersOnlyIfItsResultIsUsed) {
    const auto call = [&] {
        const TermId result = choose(2);
        goal_if(is(load(x), 1), GoalKind::function_row);
        return result;
    };
    add_threads({call, [&] { goal_if(is(call(), 1)); }});
    Problem& problem = finish();
    for (const ThreadId thread : {1, 2}) {
        problem.threads[thread][3].guards = problem.threads[thread][1].parameters[0];
    }
    slice(problem);
    EXPECT_EQ(body_of(problem, 1), Lines{});
    EXPECT_EQ(body_of(problem, 2).at(3), "goal 1 (function row)");
}

TEST_F(SlicingUnderTso, AFenceStaysOnlyIfAStoreMayBeBuffered) {
    add_threads({[&] {
        fence();
        when(is(load(y), 0), [&] { store(x, number(1)); });
        fence();
        fence();
        goal_if(is(load(x), 1));
    }});
    const Lines body = body_of(sliced(), 1);
    EXPECT_EQ(
        Lines(body.begin(), body.begin() + 5),
        (Lines{"access; v0 = c1; -> 2", "branch on (v0 == 0); 1 -> 3; -> 4",
               "access; c0 = 1; -> 4; buffered", "access; -> 5; drains", "access; v2 = c0; -> 6"}));
}

}  // namespace
}  // namespace plait::encoder
