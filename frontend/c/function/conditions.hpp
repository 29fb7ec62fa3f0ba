#pragma once

#include <functional>
#include <map>
#include <optional>

#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"

namespace plait::frontend {

/// Expressions that branch: conditions, `&&`, `||` and `?:`.
class Conditions {
public:
    Conditions(CurrentFunction& function, Evaluator& evaluator, Arithmetic& arithmetic)
        : function_(function), evaluator_(evaluator), arithmetic_(arithmetic) {}

    void branch(const clang::Expr* expression, BlockId if_true, BlockId if_false);
    void conditional(const clang::AbstractConditionalOperator* expression,
                     const std::function<void(const clang::Expr*)>& take_arm);
    Value logical(const clang::BinaryOperator* expression);
    /// The value of `a` where `expression` stands for it in `a ?: b`.
    [[nodiscard]] std::optional<Value> shared_operand(const clang::Expr* expression) const;

private:
    CurrentFunction& function_;
    Evaluator& evaluator_;
    Arithmetic& arithmetic_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();

    std::map<const clang::Expr*, Value> shared_operands_;
};

}  // namespace plait::frontend
