#pragma once

#include "frontend/c/program.hpp"

namespace plait::frontend {

/// Whether the statement itself, apart from those within it, is code that runs.
bool does_work(const clang::Stmt* statement);

/// Lists the statements of code that is not lowered, so that coverage shows them as never run.
void probe_dead_code(ProgramLowering& program, const clang::FunctionDecl* owner,
                     const clang::Stmt* statement);

/// The same for each function of the user's that nothing refers to.
void probe_unused_functions(ProgramLowering& program);

}  // namespace plait::frontend
