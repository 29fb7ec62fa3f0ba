#include <gtest/gtest.h>

#include "tests/search/stepper.hpp"

namespace plait::search {
namespace {

/// `while (cell == 0) {}` as a thread's first statement.
void spin_while_zero(ProblemSketch& sketch, CellId cell) {
    sketch.when(sketch.is(sketch.load(cell), 0),
                [&] { sketch.add({.kind = StepKind::stutter, .target = 1}); });
}

TEST(Machine, PausesBeforeEachSharedAccessAndNoOther) {
    ProblemSketch sketch;
    sketch.add_threads({[&] {
                            sketch.store(x, sketch.number(1));
                            sketch.store(y, sketch.number(5));
                            sketch.store(x, sketch.load(y));
                        },
                        [&] { sketch.load(x); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(stepper.pages.index_of(y), none);
    EXPECT_EQ(stepper.memory(x), 0U);
    stepper.run(1);
    EXPECT_EQ(stepper[1].step, 4U);
    EXPECT_EQ(stepper.memory(x), 1U);
    stepper.run(1);
    EXPECT_EQ(stepper[1].status, Status::ended);
    EXPECT_EQ(stepper.memory(x), 5U);
}

TEST(Machine, TryingATransitionLeavesMemoryAsItIs) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.store(x, sketch.number(1)); },
                        [&] { sketch.goal_if(sketch.is(sketch.load(x), 1)); }});
    Stepper stepper(sketch.finish());
    ASSERT_TRUE(stepper.can_run(1));
    EXPECT_EQ(stepper.outcomes(2)[0].result, Result::moves);
    stepper.run(1);
    EXPECT_EQ(stepper.outcomes(2)[0].result, Result::goal);
}

/// Those of the outcomes of a thread that makes two choices, and needs their combination later.
std::vector<Choices> choices_combined_by(Operator op) {
    ProblemSketch sketch;
    sketch.add_threads({[&] {
                            sketch.await(x, 0);
                            const TermId first = add_choice(sketch, 2);
                            const TermId both =
                                sketch.terms().binary(op, first, add_choice(sketch, 3));
                            sketch.store(x, both);
                        },
                        [&] { sketch.load(x); }});
    Stepper stepper(sketch.finish());
    std::vector<Choices> made;
    for (const Outcome& outcome : stepper.outcomes(1)) {
        made.push_back(stepper.machine.choices(outcome));
    }
    return made;
}

TEST(Machine, HasAnOutcomeForEachCombinationOfChoicesThatDiffersFromTheFirst) {
    EXPECT_EQ(choices_combined_by(Operator::add),
              (std::vector<Choices>{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}}));
    EXPECT_EQ(choices_combined_by(Operator::multiply),
              (std::vector<Choices>{{0, 0}, {1, 1}, {1, 2}}));
}

TEST(Machine, RunsAGroupOnceInAState) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.await(x, 0); }});
    Stepper stepper(sketch.finish());
    const std::uint64_t before = stepper.machine.work();
    const Range outcomes = stepper.machine.transition_of(1).outcomes;
    const std::uint64_t after = stepper.machine.work();
    EXPECT_GT(after, before);
    EXPECT_EQ(stepper.machine.transition_of(1).outcomes, outcomes);
    EXPECT_EQ(stepper.machine.work(), after);
}

TEST(Machine, BlocksAWaitAndAJoinUntilTheyCanGoOn) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.await(x, 1); }, [&] { sketch.store(x, sketch.number(1)); }});
    Stepper stepper(sketch.finish());
    EXPECT_FALSE(stepper.can_run(1));
    stepper.run(2);
    EXPECT_FALSE(stepper.can_run(0));
    stepper.run(1);
    EXPECT_TRUE(stepper.can_run(0));
}

TEST(Machine, NamesTheHolderOfAMutexThatIsWaitedFor) {
    ProblemSketch sketch;
    const auto section = [&](Bits addend) {
        sketch.add({.kind = StepKind::lock, .target = 0});
        sketch.fetch_add(x, addend);
        sketch.add({.kind = StepKind::unlock, .target = 0});
    };
    sketch.add_threads({[&] { section(1); }, [&] { section(2); }});
    Problem& problem = sketch.finish();
    problem.mutex_count = 1;
    Stepper stepper(problem);
    stepper.run(1);
    EXPECT_FALSE(stepper.can_run(2));
    EXPECT_EQ(stepper.try_run(2).waits_for, stepper.program.class_of[1]);
    while (stepper[1].status == Status::running) {
        stepper.run(1);
    }
    EXPECT_TRUE(stepper.can_run(2));
}

TEST(Machine, ShowsABufferedStoreOnlyToItsOwnThread) {
    ProblemSketch sketch(runtime::MemoryModel::tso);
    sketch.add_threads({[&] {
                            sketch.store(x, sketch.number(1));
                            sketch.goal_if(sketch.is(sketch.load(x), 1));
                        },
                        [&] { sketch.goal_if(sketch.is(sketch.load(x), 1)); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(stepper[1].buffered, 1U);
    EXPECT_EQ(stepper.outcomes(1)[0].result, Result::goal);
    EXPECT_EQ(stepper.outcomes(2)[0].result, Result::moves);
    stepper.commit(1);
    EXPECT_EQ(stepper.outcomes(2)[0].result, Result::goal);
}

TEST(Machine, CommitsInOrderAndHoldsAFenceUntilTheLast) {
    ProblemSketch sketch(runtime::MemoryModel::tso);
    sketch.add_threads({[&] {
                            sketch.store(x, sketch.number(1));
                            sketch.store(x, sketch.number(2));
                            sketch.fence();
                        },
                        [&] { sketch.load(x); }});
    Stepper stepper(sketch.finish());
    stepper.commit(1);
    EXPECT_EQ(stepper.memory(x), 1U);
    EXPECT_FALSE(stepper.can_run(1));
    stepper.commit(1);
    EXPECT_EQ(stepper.memory(x), 2U);
    EXPECT_TRUE(stepper.can_run(1));
}

TEST(Machine, SpinsAParkedThreadOnlyWhileMemoryKeepsItThere) {
    ProblemSketch sketch;
    sketch.add_threads(
        {[&] { spin_while_zero(sketch, x); }, [&] { sketch.store(x, sketch.number(1)); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(stepper.outcomes(1)[0].result, Result::stutters);
    stepper.run(1);
    ASSERT_EQ(stepper[1].status, Status::parked);
    EXPECT_TRUE(stepper.machine.spin(stepper.local_of(1)));
    stepper.run(2);
    EXPECT_FALSE(stepper.machine.spin(stepper.local_of(1)));
}

TEST(Machine, DropsACellAfterItsLastRead) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.store(x, sketch.number(7)); }, [&] { sketch.load(x); }});
    const Problem& problem = sketch.finish();
    for (const bool drops : {true, false}) {
        Stepper stepper(problem, {.one_reader = false, .dead_cells = drops});
        stepper.run(1);
        EXPECT_EQ(stepper.memory(x), 7U);
        stepper.run(2);
        EXPECT_EQ(stepper.memory(x), drops ? 0U : 7U);
    }
}

TEST(Machine, CountsEqualThreadsInOneGroup) {
    ProblemSketch sketch;
    const auto add_one = [&] { sketch.fetch_add(x, 1); };
    sketch.add_threads({add_one, add_one, add_one, [&] { sketch.fetch_add(x, 2); }});
    const Stepper stepper(sketch.finish());
    EXPECT_EQ(stepper.program.class_of, (std::vector<ClassId>{0, 1, 1, 1, 2}));
    const std::vector<Group>& groups = stepper.machine.state().groups;
    EXPECT_EQ(groups.size(), 3U);
    EXPECT_EQ(std::ranges::find(groups, stepper.local_of(1), &Group::local)->count, 3U);
}

}  // namespace
}  // namespace plait::search
