#pragma once

#include <functional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/atomics.hpp"
#include "frontend/c/function/calls.hpp"
#include "frontend/c/function/conditions.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/c/function/sizes.hpp"
#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {

/// Expressions whose value fits a register.
class Scalars {
public:
    Scalars(CurrentFunction& function, Evaluator& evaluator, Sizes& sizes, Arithmetic& arithmetic,
            Accesses& accesses, Variadics& variadics, Lvalues& lvalues, Atomics& atomics,
            Calls& calls, Conditions& conditions)
        : function_(function),
          evaluator_(evaluator),
          sizes_(sizes),
          arithmetic_(arithmetic),
          accesses_(accesses),
          variadics_(variadics),
          lvalues_(lvalues),
          atomics_(atomics),
          calls_(calls),
          conditions_(conditions) {}

    Value lower(const clang::Expr* expression);

private:
    /// Runs `walk` with a function that lowers an expression as the result, wherever it calls it.
    Value joined(const clang::Expr* expression,
                 const std::function<void(const std::function<void(const clang::Expr*)>&)>& walk);
    Value cast(const clang::CastExpr* expression);
    Value unary(const clang::UnaryOperator* expression);
    Value binary(const clang::BinaryOperator* expression);
    /// `lvalue op= right`, computed in the type `computation`.
    Value modify(const clang::Expr* lvalue, clang::BinaryOperatorKind op, Operand right,
                 clang::QualType computation, bool gives_old);
    Value size_or_offset(const clang::Expr* expression);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Sizes& sizes_;
    Arithmetic& arithmetic_;
    Accesses& accesses_;
    Variadics& variadics_;
    Lvalues& lvalues_;
    Atomics& atomics_;
    Calls& calls_;
    Conditions& conditions_;
    ProgramLowering& program_ = function_.program();
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
