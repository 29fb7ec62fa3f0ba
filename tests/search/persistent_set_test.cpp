#include "search/persistent_set.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/search/stepper.hpp"

namespace plait::search {
namespace {

using Threads = std::set<ThreadId>;

Threads chosen_threads(Stepper& stepper) {
    PersistentSet set(stepper.program, stepper.locals, stepper.machine);
    Threads threads;
    for (const Actor& actor : set.choose()) {
        threads.insert(stepper.program.classes[stepper.locals[actor.local].class_id].members[0]);
    }
    return threads;
}

TEST(PersistentSet, HoldsOneClusterOfConflictingThreads) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.fetch_add(x, 1); }, [&] { sketch.fetch_add(y, 1); },
                        [&] { sketch.fetch_add(x, 2); }, [&] { sketch.fetch_add(y, 2); }});
    const Problem& problem = sketch.finish();
    Stepper reduced(problem);
    EXPECT_EQ(chosen_threads(reduced), (Threads{1, 3}));
    Stepper whole(problem, {.independence = false});
    EXPECT_EQ(chosen_threads(whole), (Threads{0, 1, 2, 3, 4}));
}

TEST(PersistentSet, FindsNoConflictBetweenLoads) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.load(x); }, [&] { sketch.await(x, 0); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(chosen_threads(stepper), (Threads{1}));
}

TEST(PersistentSet, CountsAConflictThatIsStillToComeButNoneThatIsPast) {
    ProblemSketch sketch;
    const auto use = [&](CellId first, CellId second) {
        sketch.fetch_add(first, 1);
        sketch.fetch_add(second, 1);
    };
    sketch.add_threads({[&] { use(x, y); }, [&] { use(y, x); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(chosen_threads(stepper), (Threads{1, 2}));
    stepper.run(1);
    stepper.run(2);
    EXPECT_EQ(chosen_threads(stepper), (Threads{1}));
}

TEST(PersistentSet, HoldsTheThreadThatCanUnblockAnother) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.await(x, 1); }, [&] { sketch.fetch_add(y, 1); },
                        [&] { sketch.fetch_add(y, 2); },
                        [&] { sketch.store(x, sketch.number(1)); }});
    Stepper stepper(sketch.finish());
    EXPECT_EQ(chosen_threads(stepper), (Threads{1, 4}));
}

TEST(PersistentSet, FindsNoConflictWithWhatComesAfterAJoin) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.fetch_add(x, 1); }}, [&] { sketch.fetch_add(x, 1); });
    Stepper stepper(sketch.finish());
    EXPECT_EQ(chosen_threads(stepper), (Threads{1}));
}

TEST(PersistentSet, HoldsTheBufferWhoseStoreALoadMaySee) {
    ProblemSketch sketch(runtime::MemoryModel::tso);
    sketch.add_threads({[&] { sketch.load(x); }, [&] { sketch.store(x, sketch.number(1)); }});
    Stepper stepper(sketch.finish());
    PersistentSet set(stepper.program, stepper.locals, stepper.machine);
    const std::vector<Actor>& actors = set.choose();
    EXPECT_EQ(std::ranges::count(actors, true, &Actor::commits), 1);
    EXPECT_EQ(std::ranges::count(actors, stepper.local_of(1), &Actor::local), 1);
}

}  // namespace
}  // namespace plait::search
