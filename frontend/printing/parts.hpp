#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "frontend/instrument.hpp"

namespace plait::frontend {

/// The program as at most `most` C files of about equal length, to be compiled at once and linked.
/// A short program stays whole.
std::vector<std::string> parts_of(const Program& program, std::size_t most);

}  // namespace plait::frontend
