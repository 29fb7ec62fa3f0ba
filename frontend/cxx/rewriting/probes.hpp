// Decides where coverage counts the user's lines and conditions.
#pragma once

#include <vector>

#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

/// The first instruction of each line that does some work, apart from unwinding.
std::vector<llvm::Instruction*> line_starts(llvm::Function& function);

/// Marks those, and tags the branches on the user's conditions.
void add_probes(llvm::Function& function);

}  // namespace plait::frontend::cxx
