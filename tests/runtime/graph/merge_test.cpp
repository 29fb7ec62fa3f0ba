#include <gtest/gtest.h>

#include <functional>

#include "tests/runtime/graph/trace_builder.hpp"

namespace plait::runtime {
namespace {

struct Merging : testing::Test {
    using Body = std::function<void(TraceBuilder&)>;

    static constexpr Address x = TraceBuilder::x;
    static constexpr Address y = TraceBuilder::y;

    /// Merges a run of the main thread alone.
    Growth add(const Body& body) {
        TraceBuilder run;
        run.begin(0);
        body(run);
        return graph.merge(run.trace());
    }

    std::string contradiction_in(const Body& body) {
        try {
            add(body);
        } catch (const Contradiction& contradiction) {
            return contradiction.what + " at " + std::to_string(contradiction.site);
        }
        return "none";
    }

    const Node& at(SiteId site) const { return graph[node_at(graph, site)]; }

    /// `local = x ? first : 20; y = 1;`
    static Body diamond(Bits found, Bits first = 10) {
        return [=](TraceBuilder& run) {
            run.branch(2, run.load(1, x, found), found);
            run.pass(found != 0 ? 3 : 4);
            const Bits local = found != 0 ? first : 20;
            run.merge(5, {{run.constant(local), local}});
            run.store(6, y, 1);
        };
    }

    EventGraph graph;
};

TEST_F(Merging, ARepeatedRunAddsNothing) {
    EXPECT_GT(add(diamond(1)).structure, 0U);
    const std::size_t nodes = graph.node_limit();
    const Growth again = add(diamond(1));
    EXPECT_EQ(again.structure, 0U);
    EXPECT_EQ(again.values, 0U);
    EXPECT_EQ(graph.node_limit(), nodes);
}

TEST_F(Merging, ArmsMeetAgainAndKeepTheirArguments) {
    add(diamond(1));
    EXPECT_EQ(at(2).edge(0), nullptr);
    const std::size_t nodes = graph.node_limit();
    EXPECT_EQ(add(diamond(0)).structure, 3U) << "one node, and an edge on each side of it";
    EXPECT_EQ(graph.node_limit(), nodes + 1);
    EXPECT_EQ(at(2).edge(1)->target, node_at(graph, 3));
    EXPECT_EQ(at(2).edge(0)->target, node_at(graph, 4));
    for (const auto& [arm, local] : {std::pair(3, 10), std::pair(4, 20)}) {
        const Edge& edge = at(arm).edges.at(0);
        EXPECT_EQ(edge.target, node_at(graph, 5));
        EXPECT_TRUE(graph.terms().is_constant(edge.arguments.at(0), local));
    }
}

TEST_F(Merging, VariablesAreNamedByNodeAndNotByIndexInTheTrace) {
    const auto copy = [](Bits found) {
        return [found](TraceBuilder& run) {
            run.branch(2, run.load(1, x, found), found);
            if (found != 0) {
                run.pass(3);
            }
            run.merge(4);
            run.store(6, x, run.load(5, y, found), found);
        };
    };
    add(copy(1));
    EXPECT_EQ(contradiction_in(copy(0)), "none");
    EXPECT_EQ(graph.terms()[at(6).operation.value].operands[0], node_at(graph, 5));
}

TEST_F(Merging, ThreadsCallsAndIterationsMakeASiteSeveralNodes) {
    add([](TraceBuilder& run) {
        run.pass(1);
        for (const ContextKind kind : {ContextKind::call, ContextKind::iteration}) {
            for (const std::uint64_t index : {0, 1}) {
                run.enter(kind, 2, index);
                run.pass(1);
                run.leave();
            }
        }
        run.begin(1);
        run.pass(1);
    });
    std::set<PointKey> keys;
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        if (graph[id].site == 1) {
            keys.insert(graph.key_of(id));
        }
    }
    EXPECT_EQ(keys.size(), 6U);
    EXPECT_EQ(graph[graph.starts().at(1)].thread, 1U);
}

TEST_F(Merging, ANewValueIsNoNewStructure) {
    const auto increment = [](Bits found) {
        return [found](TraceBuilder& run) { run.fetch_add(1, x, 1, found); };
    };
    add(increment(0));
    const Growth growth = add(increment(6));
    EXPECT_EQ(growth.structure, 0U);
    EXPECT_EQ(growth.values, 1U);
    EXPECT_EQ(graph.locations().at({false, x, 4}).values, (std::set<Bits>{1, 7}));
}

TEST_F(Merging, ANodeCollectsItsAddressesInOrder) {
    const auto dereference = [](Address address) {
        return [address](TraceBuilder& run) { run.load_via(2, run.load(1, x, address), address); };
    };
    add(dereference(y));
    EXPECT_EQ(add(dereference(x)).structure, 1U);
    EXPECT_EQ(add(dereference(y)).structure, 0U);
    EXPECT_EQ(at(2).addresses, (Few<Address>{x, y}));
}

TEST_F(Merging, InitialContentIsLittleEndianAtAnyOffset) {
    add([](TraceBuilder& run) {
        run.set_initial(x, 0x04030201);
        run.set_initial(y, 0x08070605);
    });
    EXPECT_EQ(graph.initial_content({false, x + 3, 2}).first, Bits{0x0504});
}

TEST_F(Merging, AStutterLeadsNowhereAndIsNewsOnlyOnce) {
    const auto spin = [](int stutters) {
        return [stutters](TraceBuilder& run) {
            run.enter(ContextKind::iteration, 9);
            for (int count = 0; count < stutters; ++count) {
                run.branch(2, run.load(1, x), 0);
                run.latch(3, false);
            }
            run.branch(2, run.load(1, x, 1), 1);
            run.leave();
            run.end();
        };
    };
    add(spin(0));
    EXPECT_FALSE(graph.has_stuttered(3));
    EXPECT_GT(add(spin(1)).structure, 0U);
    EXPECT_TRUE(graph.has_stuttered(3));
    EXPECT_EQ(at(3).edges.size(), 1U);
    EXPECT_EQ(at(3).edge(0)->target, 0U);
    EXPECT_EQ(add(spin(3)).structure, 0U);
}

TEST_F(Merging, ACutStandsUntilSomeRunGetsPastIt) {
    const Body cut_short = [](TraceBuilder& run) {
        run.latch(1, true);
        run.add(2, EventKind::cut).operation.cut_reason = CutReason::recursion;
    };
    add(cut_short);
    EXPECT_EQ(at(1).edge(1)->cut.value().reason, CutReason::recursion);
    EXPECT_EQ(add(cut_short).structure, 0U);
    add([](TraceBuilder& run) {
        run.latch(1, true);
        run.pass(3);
    });
    EXPECT_EQ(add(cut_short).structure, 0U);
    EXPECT_FALSE(at(1).edge(1)->cut);
    EXPECT_EQ(at(1).edge(1)->target, node_at(graph, 3));
}

TEST_F(Merging, APureFunctionGainsRowsButKeepsThem) {
    const auto call = [](Bits argument, Bits result) {
        return [=](TraceBuilder& run) { run.apply(2, 7, {run.load(1, x), argument}, result); };
    };
    add(call(2, 4));
    EXPECT_EQ(add(call(3, 9)).structure, 1U);
    EXPECT_EQ(graph.rows(7), (FunctionTable{{{2}, 4}, {{3}, 9}}));
    EXPECT_EQ(contradiction_in(call(3, 8)),
              "a pure function gives two results for the same arguments at 2");
}

TEST_F(Merging, RefusesAnotherOperationAtAPoint) {
    add([](TraceBuilder& run) { run.store(1, x, 1); });
    const std::string refusal = "an operation differs from one run to another at 1";
    EXPECT_EQ(contradiction_in([](TraceBuilder& run) { run.store(1, x, 2); }), refusal);
    EXPECT_EQ(contradiction_in([](TraceBuilder& run) { run.store(1, y, 1); }), refusal);
    EXPECT_EQ(contradiction_in([](TraceBuilder& run) { run.load(1, x); }), refusal);
}

TEST_F(Merging, RefusesAnotherSuccessorWithoutABranch) {
    add([](TraceBuilder& run) { run.pass(1); });
    EXPECT_EQ(contradiction_in([](TraceBuilder& run) { run.pass(2); }),
              "the control flow differs from one run to another at 2");
}

TEST_F(Merging, RefusesAnotherArgumentOnAnEdge) {
    add(diamond(1, 10));
    EXPECT_EQ(contradiction_in(diamond(1, 11)),
              "a local's value differs from one run to another at 5");
}

}  // namespace
}  // namespace plait::runtime
