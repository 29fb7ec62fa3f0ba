#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/allocas.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/atomics.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {

/// The compiler's builtins that are no calls of library functions.
class Builtins {
public:
    Builtins(CurrentFunction& function, Evaluator& evaluator, Arithmetic& arithmetic,
             Accesses& accesses, Variadics& variadics, Allocas& allocas, Lvalues& lvalues,
             Atomics& atomics)
        : function_(function),
          evaluator_(evaluator),
          arithmetic_(arithmetic),
          accesses_(accesses),
          variadics_(variadics),
          allocas_(allocas),
          lvalues_(lvalues),
          atomics_(atomics) {}

    /// Nothing if the call is an ordinary one.
    std::optional<Value> lower(const clang::CallExpr* expression, llvm::StringRef name);

private:
    std::optional<Value> integer_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    std::optional<Value> floating_builtin(const clang::CallExpr* expression, llvm::StringRef name);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Arithmetic& arithmetic_;
    Accesses& accesses_;
    Variadics& variadics_;
    Allocas& allocas_;
    Lvalues& lvalues_;
    Atomics& atomics_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
