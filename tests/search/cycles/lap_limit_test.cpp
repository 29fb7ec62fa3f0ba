#include "search/cycles/lap_limit.hpp"

#include <gtest/gtest.h>

namespace plait::search {
namespace {

/// A shard may have deep states whose back edges another one took.
TEST(LapLimit, RefusesNoMoveWithoutNamingALoop) {
    LapLimit limit(1, true);
    for (int state = 0; state < 1'000'000; ++state) {
        limit.note_state(2);
    }
    EXPECT_TRUE(limit.admits(2, std::nullopt));
    EXPECT_FALSE(limit.culprit());

    const StepRef back_edge{1, 7};
    EXPECT_FALSE(limit.admits(3, back_edge));
    EXPECT_FALSE(limit.admits(2, std::nullopt));
    EXPECT_EQ(limit.culprit(), back_edge);
}

}  // namespace
}  // namespace plait::search
