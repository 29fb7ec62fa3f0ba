#pragma once

#include "frontend/cxx/program.hpp"

namespace plait::frontend::cxx {

/// The function must have been rewritten.
void lower_function(IrProgram& program, llvm::Function& definition, FunctionId id);

}  // namespace plait::frontend::cxx
