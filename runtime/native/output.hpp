#pragma once

#include <string_view>

namespace plait::runtime {

/// Appends to the checked program's output.
void write_output(std::string_view text);

}  // namespace plait::runtime
