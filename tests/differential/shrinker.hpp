#pragma once

#include <functional>

#include "tests/differential/trial.hpp"

namespace plait::differential {

/// Makes the trial smaller for as long as `still_fails` holds, asking it at most `budget` times.
/// The result is the last trial that it held for.
Trial shrink(Trial trial, const std::function<bool(const Trial&)>& still_fails, int budget);

}  // namespace plait::differential
