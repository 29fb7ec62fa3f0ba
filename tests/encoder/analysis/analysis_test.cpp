#include <gtest/gtest.h>

#include <bitset>
#include <numeric>
#include <random>

#include "encoder/analysis/components.hpp"
#include "encoder/analysis/dominators.hpp"
#include "encoder/problem/set_arithmetic.hpp"
#include "encoder/sat/cell_code.hpp"

namespace plait::encoder {
namespace {

using Dag = std::vector<Few<std::uint32_t, 2>>;

Dag random_dag(std::mt19937& random, std::uint32_t size) {
    Dag dag(size);
    for (std::uint32_t vertex = 1; vertex < size; ++vertex) {
        for (auto edges = 1 + random() % 2; edges > 0; --edges) {
            dag[vertex - 1 - random() % std::min(vertex, 3U)].push_back(vertex);
        }
    }
    return dag;
}

std::vector<bool> reached_without(const Dag& dag, std::uint32_t root, std::uint32_t avoided) {
    std::vector<bool> reached(dag.size());
    reached[root] = root != avoided;
    for (std::uint32_t vertex = root; vertex < dag.size(); ++vertex) {
        for (const std::uint32_t successor : dag[vertex]) {
            reached[successor] = reached[successor] || (reached[vertex] && successor != avoided);
        }
    }
    return reached;
}

TEST(Dominators, AgreeWithReachability) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const Dag dag = random_dag(random, 12);
        const Dominators dominators(dag);
        for (std::uint32_t vertex = 1; vertex < dag.size(); ++vertex) {
            const auto gets_past = [&](const std::vector<bool>& reached) {
                return std::find(reached.begin() + vertex, reached.end(), true) != reached.end();
            };
            const std::vector<bool> around = reached_without(dag, 0, vertex);
            for (std::uint32_t other = 0; other < dag.size(); ++other) {
                ASSERT_EQ(dominators.dominates(vertex, other), !around[other]);
            }
            ASSERT_EQ(dominators.on_spine(vertex), !gets_past(around));
            ASSERT_FALSE(dominators.rejoins(vertex) &&
                         gets_past(reached_without(dag, dominators.immediate(vertex), vertex)));
        }
    }
}

bool fits(const CellCode& code, unsigned width, Bits value) {
    const BitVector bits = solver::constant(width, value);
    return code.expand(code.compress(bits)) == bits;
}

TEST(CellCode, SharesTheBitsOfASign) {
    const std::vector<Bits> seen{0x100000, 0, 0xfff00000};
    const CellCode code(32, seen);
    EXPECT_EQ(code.size(), 2U);
    EXPECT_TRUE(std::ranges::all_of(seen, [&](Bits value) { return fits(code, 32, value); }));
    EXPECT_FALSE(fits(code, 32, 0x200000));
    EXPECT_FALSE(fits(code, 32, 1));
}

TEST(CellCode, SharesBitsThatAlwaysDiffer) {
    const std::vector<Bits> seen{0b0110, 0b0101};
    const CellCode code(8, seen);
    EXPECT_EQ(code.size(), 1U);
    EXPECT_TRUE(fits(code, 8, 0b0101) && fits(code, 8, 0b0110));
    EXPECT_FALSE(fits(code, 8, 0b0111));
}

TEST(CellCode, KeepsEveryBitWithoutSamples) {
    const CellCode code(16, {});
    EXPECT_EQ(code.size(), 16U);
    EXPECT_TRUE(fits(code, 16, 0xbeef));
}

TEST(StrongComponents, AgreeWithReachability) {
    constexpr std::uint32_t size = 12;
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Successors graph(size);
        std::array<std::bitset<size>, size> reaches;
        for (int edge = 0; edge < trial % 24; ++edge) {
            const std::uint32_t from = random() % size;
            graph[from].push_back(random() % size);
            reaches[from].set(graph[from].back());
        }
        for (std::uint32_t via = 0; via < size; ++via) {
            reaches[via].set(via);
            for (std::bitset<size>& reached : reaches) {
                reached |= reached[via] ? reaches[via] : 0;
            }
        }
        const std::vector<std::uint32_t> component = strong_components(graph);
        for (std::uint32_t from = 0; from < size; ++from) {
            for (std::uint32_t to = 0; to < size; ++to) {
                ASSERT_EQ(component[from] == component[to], reaches[from][to] && reaches[to][from]);
                ASSERT_TRUE(!reaches[from][to] || component[to] <= component[from]);
            }
        }
    }
}

TEST(SetArithmetic, WrapsAtEachWidthAndGivesUpOnLargeSets) {
    Terms terms;
    SetArithmetic sets;
    const auto apply = [&](Operator op, unsigned width, SetArithmetic::Set left) {
        const TermId term = terms.binary(op, terms.variable(width, 0), terms.variable(width, 1));
        return sets.apply(terms, terms[term], {left, sets.of({1, 2})});
    };
    EXPECT_EQ(apply(Operator::add, 8, sets.of({254})), sets.of({0, 255}));
    EXPECT_EQ(apply(Operator::add, 16, sets.of({254})), sets.of({255, 256}));
    EXPECT_EQ(apply(Operator::add, 16, SetArithmetic::anything), SetArithmetic::anything);
    EXPECT_EQ(apply(Operator::equal, 16, SetArithmetic::anything), sets.of({0, 1}));
    std::vector<Bits> many(SetArithmetic::largest);
    std::iota(many.begin(), many.end(), 0);
    EXPECT_NE(sets.of(many), SetArithmetic::anything);
    EXPECT_EQ(apply(Operator::add, 16, sets.of(many)), SetArithmetic::anything);
}

}  // namespace
}  // namespace plait::encoder
