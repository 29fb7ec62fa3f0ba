#pragma once

#include <vector>

#include "tests/differential/flat_code.hpp"

namespace plait::differential {

/// See `FlatThread::live`. Main's exit reads the `observed` registers.
std::vector<std::vector<Register>> live_registers(const FlatThread& thread,
                                                  const std::vector<Register>& observed);

/// See `FlatThread::carries`. Needs `FlatThread::live`.
std::vector<bool> carrying_jumps(const FlatThread& thread);

}  // namespace plait::differential
