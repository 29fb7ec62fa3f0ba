#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <string_view>

#include "tests/differential/dice.hpp"
#include "tests/differential/program.hpp"

namespace plait::differential {

enum class Feature : std::uint8_t {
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
    spinlocks,
    once,

    // Each of these asks for a whole program of one shape.
    handovers,
    rounds,
    drains,

    // Each of these asks for identical threads that a loop makes.
    crews,
    totals,
    readers,
    phases,
    laps,

    // Each of these asks for loops of one shape that wait.
    polls,
    undoes,
    sleeps,
    workers,

    // Each of these gives such loops something to do in each lap.
    carries,
    toggles,
    churn,
    back_offs,
    budgets,
    escapes,
    glimpses,
    lap_races,
    leftovers,
};

inline constexpr auto feature_names = std::to_array<std::string_view>(
    {"updates",    "fences",    "plain",     "arithmetic",    "wide",      "branches",
     "loops",      "returns",   "calls",     "spins",         "arrays",    "pointers",
     "heap",       "locals",    "unions",    "mutexes",       "rwlocks",   "semaphores",
     "conditions", "barriers",  "nesting",   "unjoined",      "twins",     "assumptions",
     "timeouts",   "relocks",   "weak",      "thread-locals", "floats",    "spinlocks",
     "once",       "handovers", "rounds",    "drains",        "crews",     "totals",
     "readers",    "phases",    "laps",      "polls",         "undoes",    "sleeps",
     "workers",    "carries",   "toggles",   "churn",         "back-offs", "budgets",
     "escapes",    "glimpses",  "lap-races", "leftovers"});
static_assert(feature_names.size() == static_cast<std::size_t>(Feature::leftovers) + 1);

constexpr bool is_litmus(Feature feature) {
    return feature == Feature::updates || feature == Feature::fences || feature == Feature::plain;
}

constexpr bool is_waiting(Feature feature) {
    return feature >= Feature::polls;
}

using Features = std::set<Feature>;

struct Style {
    Features features;
    /// Uses plain accesses freely, not just where something is meant to order them.
    bool racy = false;
    /// Makes mistakes on purpose, such as leaving out a check or an unlock.
    bool careless = false;
    /// Includes a ring of stores and loads, which shows whether a load can overtake a store.
    bool overtaking = false;

    bool has_any(std::initializer_list<Feature> wanted) const {
        return std::ranges::find_first_of(features, wanted) != features.end();
    }
    bool has_crew() const {
        return has_any(
            {Feature::crews, Feature::totals, Feature::readers, Feature::phases, Feature::laps});
    }
    bool waits() const { return std::ranges::any_of(features, is_waiting); }
    bool has_handover() const { return has_any({Feature::handovers, Feature::rounds}); }
};

/// Nothing is promised about the result: only the oracle knows what it does.
Program generate(Dice& dice, const Style& style);

}  // namespace plait::differential
