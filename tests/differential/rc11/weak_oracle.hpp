#pragma once

#include <cstddef>
#include <optional>

#include "tests/differential/oracle.hpp"

namespace plait::differential::rc11 {

/// What the enumerator finds, or else what a strong program does under SC, or else what a few laps
/// of each loop can do. Gives nothing if all of these need more than `limit` graphs or states.
std::optional<Truth> truth_of(const Program& program, bool races, std::size_t limit);

}  // namespace plait::differential::rc11
