#pragma once

#include <vector>

#include "drivers/compile/program_options.hpp"
#include "drivers/compile/recipe.hpp"

namespace plait::drivers {

/// How the build in `options.build_directory` compiles the files and targets, by its
/// compile_commands.json.
std::vector<Source> sources_from_build(const ProgramOptions& options);

}  // namespace plait::drivers
