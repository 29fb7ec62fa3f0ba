#pragma once

#include "drivers/compile/compiler_flags.hpp"

namespace plait::drivers {

/// Known to load no code and write no file, so that a schedule file may carry it.
bool is_harmless(const Flag& flag);

}  // namespace plait::drivers
