#pragma once

#include <string_view>

namespace plait::drivers {

/// For a flag that Clang does not know: whether it is one of those with which GCC only optimises,
/// hardens, lays out code or reports, so that a correct program means the same without it.
bool is_inert_gcc_flag(std::string_view word);

}  // namespace plait::drivers
