#pragma once

#include <set>

#include "frontend/c/clang_ast.hpp"

namespace plait::frontend {

/// The subscripts in `body` that only lead to a pointer which is compared or subtracted, at once or
/// as the value of a local. Nothing is accessed through them, so they may name an array's end.
std::set<const clang::Expr*> subscripts_of_end_pointers(const clang::Stmt* body);

}  // namespace plait::frontend
