#pragma once

#include <vector>

#include "search/sets/waves.hpp"
#include "search/states/layers.hpp"

namespace plait::search {

/// The moves from the start of the program to a tuple of a wave. It opens other memories.
std::vector<Link> way_to(Tuple tuple, WaveId wave, const Waves& waves, const Levels& levels,
                         Diagrams& diagrams, MoveTable& table, SetStepper& stepper);

inline Link link_of(const SetMove& move) {
    return {.outcome = move.outcome, .commits = move.commits, .local = move.from};
}

}  // namespace plait::search
