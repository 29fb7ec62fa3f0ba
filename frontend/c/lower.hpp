#pragma once

#include <string>
#include <vector>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

struct LoweredProgram {
    Module module;
    std::string warnings;
    std::vector<SourceLine> removed_assertions;
    std::vector<Label> labels;
    Knobs knobs;
};

/// Parses and links the input, and lowers what its entry function can reach.
LoweredProgram lower(const Input& input);

}  // namespace plait::frontend
