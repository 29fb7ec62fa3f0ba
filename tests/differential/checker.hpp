#pragma once

#include <string>

#include "tests/differential/comparison.hpp"
#include "tests/differential/trial.hpp"

namespace plait::differential {

/// Asks the executable `plait` about the trial, and replays the violation if it reports one.
Answer ask(const std::string& plait, const Trial& trial, int timeout_seconds);

}  // namespace plait::differential
