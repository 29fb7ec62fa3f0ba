#include <gtest/gtest.h>

#include <random>

#include "encoder/analysis/dominators.hpp"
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

}  // namespace
}  // namespace plait::encoder
