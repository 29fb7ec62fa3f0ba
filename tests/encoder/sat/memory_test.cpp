#include <gtest/gtest.h>

#include "tests/encoder/problem_sketch.hpp"
#include "tests/encoder/sat/sketched_formula.hpp"

namespace plait::encoder {
namespace {

/// The parameter says whether stores pass values through, or each read has reads-from literals.
struct MemoryClauses : testing::TestWithParam<bool>, protected ProblemSketch {
    explicit MemoryClauses(runtime::MemoryModel model = runtime::MemoryModel::sc)
        : ProblemSketch(model) {}

    void observe(CellId cell) { observed.push_back(load(cell)); }

    Body store_then_observe(CellId own, CellId other, const Body& between = [] {}) {
        return [=, this] {
            store(own, number(1));
            between();
            observe(other);
        };
    }

    Outcomes outcomes(const std::vector<SketchedFormula::Family>& families = {
                          encode_synchronisation, encode_memory}) {
        return SketchedFormula(finish(), families, GetParam()).outcomes(observed);
    }

    std::vector<TermId> observed;
};

class StoreBufferClauses : public MemoryClauses {
protected:
    StoreBufferClauses() : MemoryClauses(runtime::MemoryModel::tso) {}

    Outcomes buffered_outcomes() {
        return outcomes({encode_store_buffers, encode_synchronisation, encode_memory});
    }
};

std::string encoding_name(const testing::TestParamInfo<bool>& encoding) {
    return encoding.param ? "PassThrough" : "ReadsFrom";
}

INSTANTIATE_TEST_SUITE_P(Encoding, MemoryClauses, testing::Bool(), encoding_name);
INSTANTIATE_TEST_SUITE_P(Encoding, StoreBufferClauses, testing::Bool(), encoding_name);

TEST_P(MemoryClauses, ReadsSeeWritesInOrder) {
    add_threads({[&] {
                     store(x, number(1));
                     store(x, number(2));
                 },
                 [&] {
                     observe(x);
                     observe(x);
                 }});
    EXPECT_EQ(outcomes(), (Outcomes{{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}));
}

TEST_P(MemoryClauses, SomeStoreComesFirst) {
    add_threads({store_then_observe(x, y), store_then_observe(y, x)});
    EXPECT_EQ(outcomes(), (Outcomes{{0, 1}, {1, 0}, {1, 1}}));
}

TEST_P(MemoryClauses, AStoreOffThePathLeavesTheValue) {
    add_threads({[&] {
                    store(x, number(1));
                    observed.push_back(when(is(choose(2), 1), [&] { store(x, number(2)); }));
                }},
                [&] { observe(x); });
    EXPECT_EQ(outcomes(), (Outcomes{{1, 0}, {2, 1}}));
}

TEST_P(MemoryClauses, ALoadAndAStoreCanLoseUpdates) {
    const Body increments = [&] { store(x, terms().with(Operator::add, load(x), 1)); };
    add_threads({increments, increments, increments}, [&] { observe(x); });
    EXPECT_EQ(outcomes(), (Outcomes{{1}, {2}, {3}}));
}

TEST_P(MemoryClauses, UpdatesAreAtomic) {
    const Body takes_ticket = [&] { observed.push_back(fetch_add(x, 1)); };
    add_threads({takes_ticket, takes_ticket, takes_ticket});
    EXPECT_EQ(outcomes(),
              (Outcomes{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}));
}

TEST_P(MemoryClauses, AllThreadsAgreeOnTheOrderOfStores) {
    const auto reads = [&](CellId first, CellId second) {
        return [=, this] {
            observe(first);
            observe(second);
        };
    };
    add_threads(
        {[&] { store(x, number(1)); }, [&] { store(y, number(1)); }, reads(x, y), reads(y, x)});
    const Outcomes all = outcomes();
    EXPECT_EQ(all.size(), 15U);
    EXPECT_FALSE(all.contains({1, 0, 1, 0}));
}

TEST_P(StoreBufferClauses, LoadsOvertakeStores) {
    add_threads({store_then_observe(x, y), store_then_observe(y, x, [&] { fence(); })});
    EXPECT_EQ(buffered_outcomes(), (Outcomes{{0, 0}, {0, 1}, {1, 0}, {1, 1}}));
}

TEST_P(StoreBufferClauses, FencesAndUpdatesDrain) {
    add_threads({store_then_observe(x, y, [&] { fence(); }),
                 store_then_observe(y, x, [&] { fetch_add(y, 0); })});
    EXPECT_EQ(buffered_outcomes(), (Outcomes{{0, 1}, {1, 0}, {1, 1}}));
}

TEST_P(StoreBufferClauses, StoresLeaveInOrder) {
    add_threads({[&] {
                     store(x, number(1));
                     store(y, number(1));
                 },
                 [&] {
                     observe(y);
                     observe(x);
                 }});
    EXPECT_EQ(buffered_outcomes(), (Outcomes{{0, 0}, {0, 1}, {1, 1}}));
}

TEST_P(StoreBufferClauses, AThreadSeesItsOwnStoreEarly) {
    add_threads({store_then_observe(x, y, [&] { observe(x); }),
                 store_then_observe(y, x, [&] { observe(y); })});
    EXPECT_EQ(buffered_outcomes(),
              (Outcomes{{1, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 0}, {1, 1, 1, 1}}));
}

TEST_P(StoreBufferClauses, TheNewestOwnStoreIsForwarded) {
    add_threads(
        {store_then_observe(x, x, [&] { store(x, number(2)); }), [&] { store(x, number(3)); }},
        [&] { observe(x); });
    EXPECT_EQ(buffered_outcomes(), (Outcomes{{2, 2}, {3, 2}, {3, 3}}));
}

std::size_t clauses_for_one_load(int stores, bool pass_through) {
    ProblemSketch sketch;
    sketch.add_threads({[&] { sketch.load(ProblemSketch::x); },
                        [&] {
                            for (int value = 0; value < stores; ++value) {
                                sketch.store(ProblemSketch::x, sketch.number(value % 16));
                            }
                        }});
    return SketchedFormula(sketch.finish(), {encode_memory}, pass_through)
        .formula.sat.clause_count();
}

TEST(PassThrough, IsLinearWhereReadsFromIsQuadratic) {
    EXPECT_LE(clauses_for_one_load(128, true), 2 * clauses_for_one_load(64, true));
    EXPECT_GE(clauses_for_one_load(128, false), 3 * clauses_for_one_load(64, false));
}

}  // namespace
}  // namespace plait::encoder
