#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/builtins.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/invoker.hpp"

namespace plait::frontend {

/// Call expressions. An aggregate argument is passed as the address of a copy.
class Calls {
public:
    Calls(CurrentFunction& function, Evaluator& evaluator, Accesses& accesses, Invoker& invoker,
          Builtins& builtins)
        : function_(function),
          evaluator_(evaluator),
          accesses_(accesses),
          invoker_(invoker),
          builtins_(builtins) {}

    /// An aggregate result goes to `result_address`.
    Value lower(const clang::CallExpr* expression, std::optional<Value> result_address = {},
                bool uses_result = true);

private:
    Operand argument(const clang::Expr* expression);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Accesses& accesses_;
    Invoker& invoker_;
    Builtins& builtins_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();
};

}  // namespace plait::frontend
