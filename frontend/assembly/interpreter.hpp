#pragma once

#include <vector>

#include "frontend/assembly/assembler.hpp"
#include "frontend/assembly/assembly.hpp"
#include "frontend/assembly/constraints.hpp"

namespace plait::frontend::x86 {

/// Loads the inputs, follows the listing and its jumps, and delivers the outputs.
void interpret(Builder& builder, const AssemblyStatement& statement, const AssemblyHost& host,
               const std::vector<Placement>& placements, const Listing& listing);

}  // namespace plait::frontend::x86
