#pragma once

#include <streambuf>

namespace plait::cxx {

/// Whether the buffer is that of std::cout or std::cerr. If so, the caller may print for it.
bool use_if_console(std::streambuf& buffer) noexcept;

}  // namespace plait::cxx
