#pragma once

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Prints a prepared module as C. Sets everything in the result but the warnings.
Program print(const Module& module);

}  // namespace plait::frontend
