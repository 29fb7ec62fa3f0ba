// Changes to the syntax tree of a function, before Clang generates its code.
#pragma once

#include "frontend/c/clang_ast.hpp"

namespace plait::frontend::cxx {

/// What edited C calls under -fexceptions.
inline constexpr const char* cleanup_declarations =
    "void __plait_cleanup_add(void*, void*, void*);\nvoid __plait_cleanup_drop(void*);\n";

/// Edits the functions in `declaration`. With `stacks_cleanups`, a variable with a `cleanup`
/// attribute is also pushed on the thread's stack of cleanup handlers, as in the lowering of C.
void edit_bodies(clang::Decl& declaration, bool stacks_cleanups);

}  // namespace plait::frontend::cxx
