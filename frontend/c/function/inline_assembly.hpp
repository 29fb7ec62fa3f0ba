#pragma once

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"

namespace plait::frontend {

/// Passes an `asm` statement's operands to and from frontend/assembly.
class InlineAssembly {
public:
    InlineAssembly(CurrentFunction& function, Evaluator& evaluator, Accesses& accesses)
        : function_(function), evaluator_(evaluator), accesses_(accesses) {}

    void lower(const clang::GCCAsmStmt* statement);

private:
    CurrentFunction& function_;
    Evaluator& evaluator_;
    Accesses& accesses_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
