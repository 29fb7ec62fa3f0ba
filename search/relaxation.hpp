#pragma once

#include <set>

#include "search/types.hpp"

namespace plait::search {

/// How states are visited; see `LayerSearch`, `LookAhead` and `SetSearch`.
enum class Method : std::uint8_t { layers, looking_ahead, sets };

/// Reductions that keep all of a problem's executions, but may add some or suspect a race.
struct Relaxation {
    Method method = Method::layers;
    bool rolls = false;
    bool swaps_ids = false;
    bool guesses_budgets = false;
    bool merges_clocks = false;
    /// See `blur`; `none` if nothing is blurred.
    std::uint32_t most_repeats = none;
    /// See `Shift`. This adds no execution, but may fail.
    bool shifts_clock = true;
    /// See `LapLimit`.
    bool goes_deep = false;
    /// If not empty, an earlier search has ruled out races with all other marks.
    std::set<SharedVariable> doubtful_marks = {};
};

/// The method cannot decide the problem, or does not pay for it.
struct Unsuited : SearchFailure {};

/// The problem turns out not to suit rolled loops or swapped ids. An exact search may still do.
struct RelaxationFailed : SearchFailure {};

}  // namespace plait::search
