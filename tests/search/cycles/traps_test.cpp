#include "search/cycles/traps.hpp"

#include <gtest/gtest.h>

namespace plait::search {
namespace {

constexpr Prospects way_out{.escapes = true};

/// The trap of a layer whose states have their indices as ids, or `no_state`.
StateId trap_among(const std::vector<Prospects>& states,
                   const std::vector<Layers::InnerMove>& moves) {
    const Sharding sharding;
    Team team;
    Traps traps(sharding, team);
    for (StateId state = 0; state < states.size(); ++state) {
        traps.add(state, state, states[state]);
    }
    const std::optional<Trap> trap = traps.find({&moves, 1});
    return trap ? trap->state : no_state;
}

TEST(Traps, ACycleWithAWayOutIsNone) {
    EXPECT_EQ(trap_among({{.movers = 1}, {.movers = 2}, way_out},
                         {{0, 1, 0, 0}, {1, 0, 0, 0}, {1, 2, 1, 0}}),
              no_state);
}

TEST(Traps, TheCycleThatOthersLeadIntoIsTheOne) {
    EXPECT_EQ(
        trap_among({{.movers = 1}, {.movers = 1}}, {{0, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}}), 1U);
}

TEST(Traps, ADeadEndIsNoWayOut) {
    EXPECT_EQ(trap_among({{.movers = 1}, {.movers = 1}}, {{0, 0, 0, 0}, {0, 1, 0, 0}}), 0U);
}

TEST(Traps, PuttingOffAThreadOnItsWayToADeadEndIsNone) {
    EXPECT_EQ(
        trap_among({{.movers = 2}, {.movers = 2}}, {{0, 0, 0, 0}, {0, 1, 1, 0}, {1, 1, 0, 0}}),
        no_state);
}

TEST(Traps, AGuessIsAWayOutOnlyIfAllItsOutcomesAre) {
    EXPECT_EQ(trap_among({{.movers = 1}, way_out}, {{0, 0, 0, 1}, {0, 1, 0, 1}}), 0U);
    EXPECT_EQ(
        trap_among({{.movers = 2}, way_out, way_out}, {{0, 0, 0, 0}, {0, 1, 1, 1}, {0, 2, 1, 1}}),
        no_state);
}

}  // namespace
}  // namespace plait::search
