#pragma once

#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// Each thread that the main thread creates begins a *phase*. A test that starts and joins threads
/// again and again uses most of its ghosts in only a few of them.
///
/// All uses of a ghost happen before all those of one whose lifetime begins after its own has
/// ended. So the two can share their place in the clocks: whatever the first has left there, those
/// who use the second know anyway.
struct Lifetime {
    std::uint32_t first = 0;
    std::uint32_t last = none;
};

/// By shared variable. Those that are no marks or carriers live for good.
std::vector<Lifetime> find_lifetimes(const Program& program);

/// A number for each, from 0 and as few as can be, so that lifetimes with one number do not meet.
std::vector<std::uint32_t> assign_places(const std::vector<Lifetime>& lifetimes);

}  // namespace plait::search
