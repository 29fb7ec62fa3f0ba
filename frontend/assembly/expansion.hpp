// From a statement's template to text that an assembler takes.
#pragma once

#include <string>
#include <vector>

#include "frontend/assembly/assembly.hpp"
#include "frontend/assembly/constraints.hpp"

namespace plait::frontend::x86 {

/// Throws `NotModelled`.
std::string expand_template(const AssemblyStatement& statement,
                            const std::vector<Placement>& placements);

}  // namespace plait::frontend::x86
