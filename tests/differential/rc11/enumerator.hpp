#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include "tests/differential/oracle.hpp"
#include "tests/differential/rc11/flaws.hpp"

namespace plait::differential::rc11 {

struct Bounds {
    /// Of partial graphs. If there are more, the enumerator gives up.
    std::size_t graphs = 30'000;
    /// A thread stops instead of going round again more often after laps that changed something.
    int busy_laps = std::numeric_limits<int>::max();
};

/// Builds each execution graph of the program that the axioms allow; `Truth::states` counts them.
/// Gives nothing if the program has a condition variable, a recursive mutex, a local array, a
/// union, a barrier whose serial thread matters, or an execution that is too long.
std::optional<Truth> enumerate(const Program& program, bool races, Bounds bounds = {},
                               Flaw flaw = Flaw::none);

}  // namespace plait::differential::rc11
