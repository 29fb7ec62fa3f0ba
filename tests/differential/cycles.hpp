#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/differential/oracle.hpp"

namespace plait::differential {

enum class Fate : std::uint8_t {
    open,
    /// Main can return, or a violation has stopped a thread.
    ends,
    /// An assumption has stopped a thread.
    assumed_away,
};

struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    int thread = 0;
    Effects effects = {};
};

struct StateGraph {
    /// By state.
    std::vector<Fate> fates;
    std::vector<Edge> edges;
};

/// Adds the livelock, if there is one, and the effects that can be repeated for ever. A livelock is
/// a cycle of states that nothing but a failed assumption leads out of.
void judge_cycles(const StateGraph& graph, Truth& truth);

}  // namespace plait::differential
