#include "encoder/analysis/static_order.hpp"

#include <gtest/gtest.h>

#include "tests/encoder/analysis/sketched_program.hpp"

namespace plait::encoder {
namespace {

/// '<' or '>' if the static order has the two sites in sequence, and otherwise '|'.
char relation(const SketchedProgram& program, SiteId first, SiteId second) {
    const NodeId left = program.at(first);
    const NodeId right = program.at(second);
    if (program.order.concurrent(left, right)) {
        return '|';
    }
    EXPECT_NE(program.order.precedes(left, right), program.order.precedes(right, left));
    return program.order.precedes(left, right) ? '<' : '>';
}

SketchedProgram::Thread passes(SiteId site) {
    return [site](TraceBuilder& run, bool) { run.pass(site); };
}

SketchedProgram::Thread creates(ThreadId children) {
    return [children](TraceBuilder& run, bool) {
        for (ThreadId child = 1; child <= children; ++child) {
            run.create(900 + child, child);
        }
    };
}

/// Passes `site`, and after each wait the next even site.
SketchedProgram::Thread meets(SiteId site, int rounds, std::uint32_t count = 2) {
    return [=](TraceBuilder& run, bool) {
        run.pass(site);
        for (int round = 0; round < rounds; ++round) {
            run.wait_at_barrier(site + 2 * round + 1, count);
            run.pass(site + 2 * round + 2);
        }
    };
}

TEST(StaticOrder, AChildLiesBetweenItsCreationAndItsJoin) {
    const SketchedProgram program({[](TraceBuilder& run, bool) {
                                       run.pass(1);
                                       run.create(2, 1);
                                       run.pass(3);
                                       run.join(4, 1);
                                       run.pass(5);
                                   },
                                   passes(10)});
    EXPECT_EQ(relation(program, 1, 10), '<');
    EXPECT_EQ(relation(program, 2, 10), '<');
    EXPECT_EQ(relation(program, 3, 10), '|');
    EXPECT_EQ(relation(program, 5, 10), '>');
    EXPECT_TRUE(program.order.never_blocks());
}

TEST(StaticOrder, PassesThroughOtherThreadsAndItsSequenceKeepsToIt) {
    const SketchedProgram program({[](TraceBuilder& run, bool) {
                                       run.create(1, 1);
                                       run.create(2, 2);
                                       run.join(3, 1);
                                       run.create(4, 3);
                                   },
                                   [](TraceBuilder& run, bool) {
                                       run.create(10, 4);
                                       run.join(11, 4);
                                   },
                                   passes(20), passes(30), passes(40)});
    EXPECT_EQ(relation(program, 40, 30), '<');
    EXPECT_EQ(relation(program, 40, 20), '|');
    EXPECT_EQ(relation(program, 20, 30), '|');
    const std::vector<NodeId>& sequence = program.order.sequence();
    EXPECT_EQ(sequence.size(), program.graph.node_limit() - 1);
    for (auto late = sequence.begin(); late != sequence.end(); ++late) {
        for (auto early = sequence.begin(); early != late; ++early) {
            EXPECT_FALSE(program.order.precedes(*late, *early));
        }
    }
}

TEST(StaticOrder, AJoinCountsOnlyIfEveryPathHasOne) {
    for (const bool in_both_arms : {false, true}) {
        const SketchedProgram program(
            {[=](TraceBuilder& run, bool taken) {
                 run.create(1, 1);
                 branch_on_y(
                     run, 2, taken, [&] { run.join(5, 1); },
                     [&] { in_both_arms ? run.join(6, 1) : run.pass(6); });
                 run.pass(7);
             },
             passes(10)});
        EXPECT_EQ(relation(program, 10, 7), in_both_arms ? '<' : '|');
    }
}

TEST(StaticOrder, ThreadsThatJoinEachOtherMayBlock) {
    const SketchedProgram program({creates(2), [](TraceBuilder& run, bool) { run.join(10, 2); },
                                   [](TraceBuilder& run, bool) { run.join(20, 1); }});
    EXPECT_FALSE(program.order.never_blocks());
    EXPECT_EQ(program.order.sequence().size(), program.graph.node_limit() - 1);
}

TEST(StaticOrder, BarrierRoundsSeparatePhases) {
    const SketchedProgram program({creates(2), meets(10, 2), meets(20, 2)});
    EXPECT_EQ(program.order.barriers().rounds().size(), 2U);
    for (const SiteId own : {0, 2, 4}) {
        for (const SiteId other : {0, 2, 4}) {
            EXPECT_EQ(relation(program, 10 + own, 20 + other), own == other  ? '|'
                                                               : own < other ? '<'
                                                                             : '>');
        }
    }
    EXPECT_TRUE(program.order.never_blocks());
}

TEST(StaticOrder, RoundsCanBeSwitchedOff) {
    const SketchedProgram program({creates(2), meets(10, 1), meets(20, 1)}, false);
    EXPECT_EQ(relation(program, 10, 22), '|');
}

TEST(StaticOrder, ABarrierWithMoreThreadsThanItCountsOrdersNothing) {
    const SketchedProgram program({creates(3), meets(10, 1), meets(20, 1), meets(30, 1)});
    EXPECT_TRUE(program.order.barriers().rounds().empty());
    EXPECT_EQ(relation(program, 10, 22), '|');
}

TEST(StaticOrder, ARoundThatLacksAThreadBlocks) {
    const SketchedProgram program({creates(2), meets(10, 1, 3), meets(20, 1, 3)});
    EXPECT_FALSE(program.order.barriers().rounds().at(0).can_fill());
    EXPECT_FALSE(program.order.never_blocks());
}

TEST(StaticOrder, AWaitThatAPathSkipsMayBlockAndHidesWhichRoundIsNext) {
    for (const bool waits_again : {false, true}) {
        const SketchedProgram program(
            {creates(2), meets(10, 1), [=](TraceBuilder& run, bool taken) {
                 branch_on_y(run, 20, taken, [&] { run.wait_at_barrier(23, 2); });
                 waits_again ? run.wait_at_barrier(24, 2) : run.pass(24);
                 run.pass(25);
             }});
        EXPECT_EQ(program.order.barriers().rounds().empty(), waits_again);
        EXPECT_TRUE(waits_again || !program.order.never_blocks());
        EXPECT_EQ(relation(program, 10, 25), '|');
    }
}

}  // namespace
}  // namespace plait::encoder
