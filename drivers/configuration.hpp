#pragma once

#include <string_view>

/// What CMake found when plait was configured.
namespace plait::drivers::configuration {

extern const std::string_view version;
extern const std::string_view c_compiler;
/// The flag that makes that compiler use the quickest linker at hand, or empty.
extern const std::string_view linker_flag;

}  // namespace plait::drivers::configuration
