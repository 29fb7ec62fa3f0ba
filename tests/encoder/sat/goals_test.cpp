#include <gtest/gtest.h>

#include "encoder/sat/deadlock.hpp"
#include "tests/encoder/problem_sketch.hpp"
#include "tests/encoder/sat/sketched_formula.hpp"

namespace plait::encoder {
namespace {

struct Accessing {
    bool writes;
    bool plain;
};

/// With `handshake`, the second access waits for a store that follows the first.
bool can_race(Accessing first, Accessing second, bool handshake = false) {
    ProblemSketch sketch;
    std::vector<RaceGoal::Side> sides;
    sketch.add_threads({[&] {
                            sides.push_back({sketch.add({}), first.writes, first.plain});
                            sketch.store(ProblemSketch::y, sketch.number(1));
                        },
                        [&] {
                            sketch.await(ProblemSketch::y, handshake ? 1 : 0);
                            sides.push_back({sketch.add({}), second.writes, second.plain});
                        }});
    const GoalId race = sketch.add_race(sides);
    SketchedFormula clauses(sketch.finish(), {encode_synchronisation, encode_memory, encode_races});
    return clauses.allows({clauses.formula.goals[race]});
}

TEST(RaceClauses, NeedAWriteAndAPlainAccess) {
    const std::vector<Accessing> all{{false, false}, {false, true}, {true, false}, {true, true}};
    for (const Accessing first : all) {
        for (const Accessing second : all) {
            EXPECT_EQ(can_race(first, second),
                      (first.writes || second.writes) && (first.plain || second.plain));
        }
    }
}

TEST(RaceClauses, NeedBothAccessesToBeNext) {
    EXPECT_FALSE(can_race({true, true}, {true, true}, true));
}

/// One thread waits for x to be 1, and another stores the values.
bool can_deadlock(const std::vector<Bits>& values, runtime::MemoryModel model) {
    ProblemSketch sketch(model);
    sketch.add_threads({[&] { sketch.await(ProblemSketch::x, 1); },
                        [&] {
                            for (const Bits value : values) {
                                sketch.store(ProblemSketch::x, sketch.number(value));
                            }
                        }});
    Problem& problem = sketch.finish();
    problem.deadlock = problem.add_goal({GoalKind::deadlock});
    SketchedFormula clauses(problem, {encode_store_buffers, encode_synchronisation, encode_memory});
    LocksBefore locks(clauses.formula);
    CoherenceOrder coherence(clauses.formula);
    encode_deadlock(clauses.formula, locks, coherence);
    return clauses.allows({clauses.formula.goals[problem.deadlock]});
}

TEST(DeadlockClauses, AWaitIsForGoodOnlyOnTheFinalValue) {
    for (const runtime::MemoryModel model : {runtime::MemoryModel::sc, runtime::MemoryModel::tso}) {
        EXPECT_TRUE(can_deadlock({}, model));
        EXPECT_TRUE(can_deadlock({1, 2}, model));
        EXPECT_FALSE(can_deadlock({1}, model));
        EXPECT_FALSE(can_deadlock({2, 1}, model));
    }
}

}  // namespace
}  // namespace plait::encoder
