#pragma once

#include <cstddef>
#include <optional>

#include "tests/differential/oracle.hpp"
#include "tests/differential/rc11/flaws.hpp"

namespace plait::differential::rc11 {

/// Builds each execution graph of the program that the axioms allow; `Truth::states` counts them.
/// Gives nothing if that takes more than `graph_limit` partial ones, or if the program has a
/// condition variable, a recursive mutex, a local array, a union, a barrier
/// whose serial thread matters, or an endless loop that does more than wait.
std::optional<Truth> enumerate(const Program& program, bool races, std::size_t graph_limit = 30'000,
                               Flaw flaw = Flaw::none);

}  // namespace plait::differential::rc11
