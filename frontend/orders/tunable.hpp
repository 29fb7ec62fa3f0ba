#pragma once

#include "frontend/instrument.hpp"

namespace plait::frontend {

/// Makes a program that has probes take the orders of its knobs from `tuning_variable`, and sets
/// the probes of their uses. Its sites keep their numbers; new fences get further ones.
void make_tunable(Program& program);

}  // namespace plait::frontend
