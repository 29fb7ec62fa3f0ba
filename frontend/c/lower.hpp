#pragma once

#include <string>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

struct LoweredProgram {
    Module module;
    std::string warnings;
};

/// Parses and links the input, and lowers what its entry function can reach.
LoweredProgram lower(const Input& input);

}  // namespace plait::frontend
