#include "encoder/analysis/folding.hpp"

#include <gtest/gtest.h>

#include "tests/encoder/analysis/sketched_program.hpp"

namespace plait::encoder {
namespace {

class Folding : public testing::Test {
protected:
    using Thread = SketchedProgram::Thread;

    static constexpr Address x = TraceBuilder::x;
    /// The site of the load that is folded.
    static constexpr SiteId asked = 99;

    /// What that load finds in x: a number, "what N loaded", or "open".
    static std::string fold(const std::vector<Thread>& threads) {
        const SketchedProgram program(threads);
        const EventGraph& graph = program.graph;
        const Targets targets(graph, {});
        const Stretches stretches(graph, program.layout, false);
        const MemoryMap memory(graph, program.layout, targets, stretches);
        const CellId cell = memory.pieces({false, x, TraceBuilder::word_bytes}).at(0).cell;
        Terms terms = graph.terms();
        const Cycles cycles(graph, program.layout);
        Folder folder(graph, program.layout, program.order, cycles, memory, terms);
        for (const NodeId id : program.order.sequence()) {
            if (id == program.at(asked)) {
                break;
            }
            if (may_write(graph, graph[id]) && graph[id].addresses[0] == x) {
                folder.note_write(cell, id, graph[id].operation.value,
                                  graph[id].operation.condition);
            }
        }
        const TermId value = folder.fold(cell, program.at(asked));
        if (value == 0) {
            return "open";
        }
        return terms.is_constant(value)
                   ? std::to_string(static_cast<unsigned>(terms[value].constant))
                   : "what " + std::to_string(graph[terms[value].operands[0]].site) + " loaded";
    }

    /// x starts as 5. Main creates all the children, and joins the first `joined` before it loads.
    static std::string fold_in_main(std::vector<Thread> children, ThreadId joined) {
        const auto count = static_cast<ThreadId>(children.size());
        children.insert(children.begin(), [=](TraceBuilder& run, bool) {
            run.set_initial(x, 5);
            for (ThreadId child = 1; child <= count; ++child) {
                run.create(100 + child, child);
            }
            for (ThreadId child = 1; child <= joined; ++child) {
                run.join(200 + child, child);
            }
            run.load(asked, x);
        });
        return fold(children);
    }

    static Thread stores(SiteId site, Bits value) {
        return [=](TraceBuilder& run, bool) { run.store(site, x, value); };
    }

    static Thread adds(SiteId site, Bits addend) {
        return [=](TraceBuilder& run, bool) { run.fetch_add(site, x, addend); };
    }

    static Thread perhaps(SiteId site, const Thread& arm) {
        return [=](TraceBuilder& run, bool taken) {
            branch_on_y(run, site, taken, [&] { arm(run, taken); });
        };
    }

    static Thread then(const Thread& first, const Thread& second) {
        return [=](TraceBuilder& run, bool taken) {
            first(run, taken);
            second(run, taken);
        };
    }

    static void asks(TraceBuilder& run, bool /*taken*/) { run.load(asked, x); }
    static void copies_y(TraceBuilder& run, bool /*taken*/) {
        run.store(51, x, run.load(50, TraceBuilder::y), 0);
    }
};

TEST_F(Folding, ACellThatNobodyWritesKeepsItsInitialValue) {
    EXPECT_EQ(fold_in_main({}, 0), "5");
    EXPECT_EQ(fold({then(asks, stores(1, 7))}), "0");
}

TEST_F(Folding, TheLatestSureStoreHidesTheOthers) {
    EXPECT_EQ(fold({then(then(stores(1, 7), stores(2, 8)), asks)}), "8");
    EXPECT_EQ(fold_in_main({then(perhaps(10, stores(1, 7)), stores(2, 8))}, 1), "8");
}

TEST_F(Folding, AConcurrentStoreMustAgree) {
    EXPECT_EQ(fold_in_main({stores(1, 7)}, 0), "open");
    EXPECT_EQ(fold_in_main({stores(1, 5)}, 0), "5");
    EXPECT_EQ(fold_in_main({stores(1, 7), stores(2, 7)}, 1), "7");
    EXPECT_EQ(fold_in_main({stores(1, 7), stores(2, 8)}, 1), "open");
}

TEST_F(Folding, PastStoresInEitherOrderMustAgree) {
    EXPECT_EQ(fold_in_main({stores(1, 7), stores(2, 7)}, 2), "7");
    EXPECT_EQ(fold_in_main({stores(1, 7), stores(2, 8)}, 2), "open");
}

TEST_F(Folding, AStoreThatAPathSkipsHidesNothing) {
    EXPECT_EQ(fold({then(perhaps(10, stores(1, 7)), asks)}), "open");
    EXPECT_EQ(fold_in_main({perhaps(10, stores(1, 7))}, 1), "open");
    EXPECT_EQ(fold_in_main({then(stores(2, 7), perhaps(10, stores(1, 7)))}, 1), "7");
}

TEST_F(Folding, AStoreInTheOtherArmIsNoSource) {
    for (const bool asks_if_taken : {false, true}) {
        EXPECT_EQ(fold({[=](TraceBuilder& run, bool taken) {
                      const auto arm = [&] {
                          taken == asks_if_taken ? asks(run, taken) : run.store(1, x, 7);
                      };
                      branch_on_y(run, 10, taken, arm, arm);
                  }}),
                  "0");
    }
}

TEST_F(Folding, OnlyTheThreadsOwnTermsAreForwarded) {
    EXPECT_EQ(fold({then(copies_y, asks)}), "what 50 loaded");
    EXPECT_EQ(fold_in_main({copies_y}, 1), "open");
}

TEST_F(Folding, AdditionsSumOnceAllAreSurelyPast) {
    EXPECT_EQ(fold_in_main({then(adds(1, 10), adds(2, 20)), adds(3, 100)}, 2), "135");
    EXPECT_EQ(fold_in_main({adds(1, 10), adds(3, 100)}, 1), "open");
    EXPECT_EQ(fold_in_main({adds(1, 10), perhaps(10, adds(3, 100))}, 2), "open");
    EXPECT_EQ(fold_in_main({adds(1, 10), stores(3, 100)}, 2), "open");
}

}  // namespace
}  // namespace plait::encoder
