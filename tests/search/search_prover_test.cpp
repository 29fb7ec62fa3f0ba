#include "search/search_prover.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/search/stepper.hpp"

namespace plait::search {
namespace {

using Goals = std::set<GoalId>;

struct Searched {
    Goals goals;
    bool is_proof = false;
    std::uint64_t states = 0;
};

Searched search_all(const Problem& problem, const Reductions& reductions = {},
                    Method method = Method::layers) {
    constexpr std::uint64_t ample_budget = 100'000'000;
    SearchProver prover(problem, reductions, {}, {}, method);
    Searched searched;
    Witness witness;
    Answer last = Answer::witness;
    while ((last = prover.find(ample_budget, witness)) == Answer::witness) {
        searched.goals.insert(witness.goals.begin(), witness.goals.end());
    }
    searched.is_proof = last == Answer::nothing;
    searched.states = prover.states();
    return searched;
}

std::uint64_t states_of_proof(const Problem& problem, const Reductions& reductions = {}) {
    const Searched searched = search_all(problem, reductions);
    EXPECT_TRUE(searched.is_proof);
    return searched.states;
}

constexpr std::array all_methods{Method::layers, Method::looking_ahead, Method::sets};

TEST(SearchProver, FindsEachGoalThatSomeOrderReaches) {
    ProblemSketch sketch;
    const auto add_one = [&] {
        sketch.store(x, sketch.terms().with(Operator::add, sketch.load(x), 1));
    };
    Goals reachable;
    sketch.add_threads({add_one, add_one}, [&] {
        const TermId sum = sketch.load(x);
        sketch.goal_if(sketch.is(sum, 0));
        reachable = {sketch.goal_if(sketch.is(sum, 1)), sketch.goal_if(sketch.is(sum, 2))};
        sketch.goal_if(sketch.is(sum, 3));
    });
    const Problem& problem = sketch.finish();
    for (const Method method : all_methods) {
        const Searched searched = search_all(problem, {}, method);
        EXPECT_EQ(searched.goals, reachable);
        EXPECT_FALSE(searched.is_proof);
    }
}

TEST(SearchProver, FindsADeadlockOnlyIfAWaitCanLast) {
    for (const Bits stored : {1, 2}) {
        ProblemSketch sketch;
        sketch.add_threads(
            {[&] { sketch.await(x, 1); }, [&] { sketch.store(x, sketch.number(stored)); }});
        Problem& problem = sketch.finish();
        problem.deadlock = problem.add_goal({GoalKind::deadlock});
        for (const Method method : all_methods) {
            EXPECT_EQ(search_all(problem, {}, method).goals,
                      stored == 1 ? Goals{} : Goals{problem.deadlock});
        }
    }
}

TEST(SearchProver, FindsASecondRaceBehindOneThatItHasReached) {
    ProblemSketch sketch;
    std::vector<RaceGoal::Side> on_x;
    std::vector<RaceGoal::Side> on_y;
    const auto write_both = [&] {
        on_x.push_back({sketch.store(x, sketch.number(1)), true, true});
        on_y.push_back({sketch.store(y, sketch.number(1)), true, true});
    };
    sketch.add_threads({write_both, write_both});
    const Goals races{sketch.add_race(on_x), sketch.add_race(on_y)};
    EXPECT_EQ(search_all(sketch.finish()).goals, races);
}

TEST(SearchProver, CountsEqualThreads) {
    ProblemSketch sketch;
    sketch.add_threads(std::vector<ProblemSketch::Body>(8, [&] { sketch.fetch_add(x, 1); }),
                       [&] { sketch.goal_if(sketch.is(sketch.load(x), 7)); });
    const Problem& problem = sketch.finish();
    EXPECT_LE(states_of_proof(problem), 60U);
    EXPECT_GE(states_of_proof(problem, {.symmetry = false}), 1U << 8);
}

TEST(SearchProver, ReachesTheGoalOfEachEqualThread) {
    ProblemSketch sketch;
    Goals goals;
    sketch.add_threads(std::vector<ProblemSketch::Body>(
        3, [&] { goals.insert(sketch.goal_if(sketch.is(sketch.fetch_add(x, 1), 2))); }));
    EXPECT_EQ(search_all(sketch.finish()).goals, goals);
}

/// Each thread stores its own address twice, and main then looks for one of `wanted`.
Problem& sketch_own_addresses(ProblemSketch& sketch, const std::vector<Bits>& addresses,
                              const std::vector<Bits>& wanted) {
    std::vector<ProblemSketch::Body> threads;
    threads.reserve(addresses.size());
    for (const Bits address : addresses) {
        threads.emplace_back([&sketch, address] {
            sketch.store(x, sketch.terms().constant(64, address));
            sketch.store(x, sketch.terms().constant(64, address));
        });
    }
    sketch.add_threads(threads, [&] {
        const TermId last = sketch.terms().variable(64, none);
        sketch.add({.reads = {{x, last}}});
        for (const Bits address : wanted) {
            sketch.goal_if(sketch.is(last, address));
        }
    });
    Problem& problem = sketch.finish();
    problem.cells[x].width = 64;
    return problem;
}

TEST(SearchProver, SwapsThreadsThatDifferInAnAddressButLetsMainTellThemApart) {
    constexpr Bits base = Bits{1} << 45;
    const std::vector<Bits> addresses{base, base + 16, base + 32, base + 48, base + 64};
    ProblemSketch correct;
    const Problem& problem = sketch_own_addresses(correct, addresses, {0});
    EXPECT_LT(4 * states_of_proof(problem), states_of_proof(problem, {.id_symmetry = false}));
    ProblemSketch curious;
    EXPECT_EQ(search_all(sketch_own_addresses(curious, addresses, addresses)).goals.size(), 5U);
}

/// Two threads that add to `x` in each of their laps, and main's goal for one sum.
Problem& sketch_laps(ProblemSketch& sketch, int laps, Bits addend, Bits sum) {
    const auto count_up = [&] {
        for (int lap = 0; lap < laps; ++lap) {
            sketch.fetch_add(x, addend);
        }
    };
    sketch.add_threads({count_up, count_up},
                       [&] { sketch.goal_if(sketch.is(sketch.load(x), sum)); });
    return sketch.finish();
}

TEST(SearchProver, ProvesARolledLoopInStatesThatDoNotGrowWithItsLaps) {
    ProblemSketch few;
    ProblemSketch many;
    EXPECT_EQ(states_of_proof(sketch_laps(few, 10, 8, 1)),
              states_of_proof(sketch_laps(many, 100, 8, 1)));
}

TEST(SearchProver, SearchesAgainExactlyIfOnlyARolledLoopReachesTheGoal) {
    ProblemSketch sketch;
    const Problem& problem = sketch_laps(sketch, 6, 1, 11);
    EXPECT_GT(states_of_proof(problem), states_of_proof(problem, {.rolling = false}));
}

TEST(SearchProver, GivesUpOnATransitionWithTooManyOutcomes) {
    ProblemSketch sketch;
    sketch.add_thread([&] {
        for (int choice = 0; choice < 5; ++choice) {
            add_choice(sketch, 16);
        }
    });
    SearchProver prover(sketch.finish(), {}, {}, {});
    Witness witness;
    EXPECT_EQ(prover.find(100'000'000, witness), Answer::unknown);
    EXPECT_TRUE(prover.has_given_up());
}

}  // namespace
}  // namespace plait::search
