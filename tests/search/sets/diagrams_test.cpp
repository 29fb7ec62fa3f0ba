#include "search/sets/diagrams.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace plait::search {
namespace {

using TupleSet = std::set<Tuple>;

constexpr Level tuple_length = 4;
constexpr Label label_count = 3;

Tuple tuple_numbered(unsigned number) {
    Tuple tuple;
    for (Level level = 0; level < tuple_length; ++level, number /= label_count) {
        tuple.push_back(number % label_count);
    }
    return tuple;
}

TupleSet random_tuples(std::mt19937& random) {
    TupleSet tuples;
    for (unsigned left = random() % 60; left > 0; --left) {
        tuples.insert(tuple_numbered(random()));
    }
    return tuples;
}

SetId diagram_of(Diagrams& diagrams, const TupleSet& tuples) {
    SetId set = empty_set;
    for (const Tuple& tuple : tuples) {
        set = diagrams.unite(set, diagrams.singleton(tuple));
    }
    return set;
}

TEST(Diagrams, OperationsAgreeWithThoseOnListedTuples) {
    Diagrams diagrams;
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const TupleSet first = random_tuples(random);
        const TupleSet second = random_tuples(random);
        const Setting setting{static_cast<Level>(random() % tuple_length), 1};
        TupleSet either = second;
        TupleSet both;
        TupleSet assigned;
        for (Tuple tuple : first) {
            either.insert(tuple);
            if (second.contains(tuple)) {
                both.insert(tuple);
            }
            tuple[setting.level] = setting.label;
            assigned.insert(tuple);
        }
        const SetId left = diagram_of(diagrams, first);
        const SetId right = diagram_of(diagrams, second);
        EXPECT_EQ(diagrams.unite(left, right), diagram_of(diagrams, either));
        EXPECT_EQ(diagrams.intersect(left, right), diagram_of(diagrams, both));
        if (left != empty_set) {
            EXPECT_EQ(diagrams.assign(left, setting), diagram_of(diagrams, assigned));
        }
        for (unsigned number = 0; number < 81; ++number) {
            EXPECT_EQ(diagrams.contains(left, tuple_numbered(number)),
                      first.contains(tuple_numbered(number)));
        }
    }
}

TEST(Diagrams, CompletesAPatternOnlyIfSomeTupleMatches) {
    Diagrams diagrams;
    const SetId set = diagram_of(diagrams, {{0, 1, 0, 0}, {1, 1, 0, 2}, {2, 0, 1, 2}});
    Tuple pattern{any_label, 1, any_label, 2};
    EXPECT_TRUE(diagrams.complete(set, pattern));
    EXPECT_EQ(pattern, (Tuple{1, 1, 0, 2}));
    pattern = {any_label, 0, 0, any_label};
    EXPECT_FALSE(diagrams.complete(set, pattern));
}

}  // namespace
}  // namespace plait::search
