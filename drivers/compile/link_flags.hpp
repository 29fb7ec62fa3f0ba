#pragma once

#include "drivers/compile/compiler_flags.hpp"

namespace plait::drivers {

/// Refuses the linker's options that change what a name refers to, or what runs first or last.
/// The front end links the program's files, so these would have no effect on what is checked.
void require_ordinary_linking(const Flags& link_flags);

}  // namespace plait::drivers
