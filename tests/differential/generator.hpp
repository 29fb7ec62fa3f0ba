#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string_view>

#include "tests/differential/dice.hpp"
#include "tests/differential/program.hpp"

namespace plait::differential {

enum class Feature : std::uint8_t {
    // Those of litmus tests.
    updates,
    fences,
    plain,

    arithmetic,
    wide,
    branches,
    loops,
    returns,
    calls,
    spins,
    arrays,
    pointers,
    heap,
    locals,
    unions,
    mutexes,
    rwlocks,
    semaphores,
    conditions,
    barriers,
    nesting,
    unjoined,
    twins,
    assumptions,
    timeouts,
    relocks,
    weak,
    thread_locals,
    floats,

    // Each of these asks for identical threads that a loop makes.
    crews,
    totals,
    readers,
    phases,
    laps,
};

inline constexpr auto feature_names = std::to_array<std::string_view>(
    {"updates",  "fences",  "plain",       "arithmetic", "wide",       "branches", "loops",
     "returns",  "calls",   "spins",       "arrays",     "pointers",   "heap",     "locals",
     "unions",   "mutexes", "rwlocks",     "semaphores", "conditions", "barriers", "nesting",
     "unjoined", "twins",   "assumptions", "timeouts",   "relocks",    "weak",     "thread-locals",
     "floats",   "crews",   "totals",      "readers",    "phases",     "laps"});
static_assert(feature_names.size() == static_cast<std::size_t>(Feature::laps) + 1);

using Features = std::set<Feature>;

struct Style {
    Features features;
    /// Uses plain accesses freely, not just where something is meant to order them.
    bool racy = false;
    /// Makes mistakes on purpose, such as leaving out a check or an unlock.
    bool careless = false;
    /// Includes a ring of stores and loads, which shows whether a load can overtake a store.
    bool overtaking = false;

    bool has_crew() const { return features.lower_bound(Feature::crews) != features.end(); }
};

/// Nothing is promised about the result: only the oracle knows what it does.
Program generate(Dice& dice, const Style& style);

}  // namespace plait::differential
