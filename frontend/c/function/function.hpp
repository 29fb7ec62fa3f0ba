#pragma once

#include "frontend/c/program.hpp"

namespace plait::frontend {

/// Gives function `id` the body of `definition`.
void lower_function(ProgramLowering& program, const clang::FunctionDecl* definition, FunctionId id);

/// For a function without a definition whose address is taken: the body is a direct call.
void lower_stand_in(ProgramLowering& program, const clang::FunctionDecl* declaration,
                    FunctionId id);

}  // namespace plait::frontend
