#pragma once

#include <string_view>

/// What CMake found when plait was configured.
namespace plait::drivers::configuration {

extern const std::string_view version;
/// The name of the quickest linker at hand.
extern const std::string_view linker;

}  // namespace plait::drivers::configuration
