#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "drivers/compile/recipe.hpp"

namespace plait::drivers {

/// How the build in `build_directory` compiles each of `files`, by its compile_commands.json.
std::vector<Source> sources_from_build(const std::filesystem::path& build_directory,
                                       const std::vector<std::string>& files,
                                       const std::vector<std::string>& targets);

}  // namespace plait::drivers
