#include "solver/order.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace plait::solver {
namespace {

using Pairs = std::vector<std::pair<Order::Point, Order::Point>>;
using Outcomes = std::set<std::vector<bool>>;

/// How the pairs come out in every interleaving of chains of equal length.
Outcomes enumerate(unsigned chains, unsigned length, const Pairs& pairs) {
    std::vector<unsigned> turns(std::size_t{chains} * length);
    for (unsigned index = 0; index < turns.size(); ++index) {
        turns[index] = index / length;
    }
    Outcomes outcomes;
    do {
        std::vector<unsigned> taken(chains);
        std::vector<unsigned> time(turns.size());
        for (unsigned now = 0; now < turns.size(); ++now) {
            time[turns[now] * length + taken[turns[now]]++] = now;
        }
        std::vector<bool> outcome;
        for (const auto& [first, second] : pairs) {
            outcome.push_back(time[first] < time[second]);
        }
        outcomes.insert(outcome);
    } while (std::ranges::next_permutation(turns).found);
    return outcomes;
}

struct Solved {
    Outcomes outcomes;
    unsigned refinements = 0;
};

Solved solve_all(unsigned chains, unsigned length, const Pairs& pairs) {
    Sat sat;
    Order order(sat, [](Order::Point, Order::Point) { return false; });
    for (unsigned chain = 0; chain < chains; ++chain) {
        const std::uint32_t id = order.add_chain();
        for (unsigned point = 0; point < length; ++point) {
            order.add_point(id, always);
        }
    }
    std::vector<Literal> literals;
    for (const auto& [first, second] : pairs) {
        literals.push_back(order.before(first, second));
        // Literals that come late must be tied to the earlier ones too.
        if (literals.size() == pairs.size() / 2) {
            order.constrain();
        }
    }
    order.constrain();
    Solved solved;
    while (sat.solve() == Answer::satisfiable) {
        if (order.forbid_cycles(order.precedence())) {
            ++solved.refinements;
            continue;
        }
        std::vector<bool> outcome;
        std::vector<Literal> different;
        for (const Literal literal : literals) {
            outcome.push_back(sat.value(literal));
            different.push_back(sat.value(literal) ? ~literal : literal);
        }
        solved.outcomes.insert(outcome);
        sat.add(different);
    }
    return solved;
}

Pairs random_pairs(std::mt19937& random, unsigned points) {
    Pairs pairs;
    while (pairs.size() < 12) {
        const auto first = static_cast<Order::Point>(random() % points);
        const auto second = static_cast<Order::Point>(random() % points);
        if (first != second) {
            pairs.emplace_back(first, second);
        }
    }
    return pairs;
}

TEST(Order, TwoChainsNeedNoRefinement) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 50; ++trial) {
        const Pairs pairs = random_pairs(random, 10);
        const Solved solved = solve_all(2, 5, pairs);
        EXPECT_EQ(solved.outcomes, enumerate(2, 5, pairs));
        EXPECT_EQ(solved.refinements, 0U);
    }
}

TEST(Order, ThreeChainsGiveExactlyTheInterleavings) {
    std::mt19937 random(2);
    unsigned refinements = 0;
    for (int trial = 0; trial < 50; ++trial) {
        const Pairs pairs = random_pairs(random, 9);
        const Solved solved = solve_all(3, 3, pairs);
        EXPECT_EQ(solved.outcomes, enumerate(3, 3, pairs));
        refinements += solved.refinements;
    }
    EXPECT_GT(refinements, 0U);
}

}  // namespace
}  // namespace plait::solver
