#pragma once

#include "model.hpp"

namespace plait::cxx {

/// A crash at the thread's latest `throw`, whose exception is being handled. The message goes on
/// with its type and text.
[[noreturn]] void fail_with_caught(const char* message) noexcept;

}  // namespace plait::cxx
