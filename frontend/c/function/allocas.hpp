#pragma once

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/invoker.hpp"

namespace plait::frontend {

/// The blocks that `alloca` has given, in a list that the function releases when it returns.
class Allocas {
public:
    Allocas(CurrentFunction& function, Evaluator& evaluator, Invoker& invoker)
        : function_(function), evaluator_(evaluator), invoker_(invoker) {}

    void begin_list();
    Value allocate(const clang::Expr* size);
    void release();

private:
    CurrentFunction& function_;
    Evaluator& evaluator_;
    Invoker& invoker_;
    const clang::FunctionDecl* declaration_ = function_.declaration();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();

    Value list_;
};

}  // namespace plait::frontend
