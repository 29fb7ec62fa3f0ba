#pragma once

#include <string>
#include <vector>

#include "drivers/compile/compiler_flags.hpp"
#include "frontend/leniency.hpp"

namespace plait::drivers {

/// How a command line names the program.
struct ProgramOptions {
    std::vector<std::string> files;
    Flags flags;
    std::string build_directory;
    std::vector<std::string> targets;
    /// Names of flags to leave out of those that the build directory gives.
    std::vector<std::string> dropped_flags;
    std::string entry = "main";
    std::vector<std::string> arguments;
    std::vector<std::string> pure_functions;
    frontend::Leniency leniency;
};

}  // namespace plait::drivers
