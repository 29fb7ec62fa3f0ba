#pragma once

#include <functional>

#include "frontend/c/function/lvalue.hpp"

namespace plait::frontend {

/// How the lowering of one construct has its operands lowered. C's grammar is recursive; the
/// components are not, since every cycle among them passes through here.
class Evaluator {
public:
    virtual Value scalar(const clang::Expr* expression) = 0;
    virtual void discard(const clang::Expr* expression) = 0;
    virtual Lvalue lvalue(const clang::Expr* expression) = 0;
    /// Returns where the value can be read for now.
    virtual Value aggregate(const clang::Expr* expression) = 0;
    /// Nothing else may refer to `target` yet.
    virtual void aggregate_into(const Lvalue& target, const clang::Expr* expression) = 0;
    virtual void statement_expression(
        const clang::StmtExpr* expression,
        const std::function<void(const clang::Expr*)>& take_result) = 0;

protected:
    ~Evaluator() = default;
};

}  // namespace plait::frontend
