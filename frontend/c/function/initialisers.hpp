#pragma once

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

/// Gives a new automatic object its first value.
class Initialisers {
public:
    Initialisers(CurrentFunction& function, Evaluator& evaluator, Sizes& sizes, Accesses& accesses)
        : function_(function), evaluator_(evaluator), sizes_(sizes), accesses_(accesses) {}

    void initialise(const Lvalue& target, const clang::Expr* initialiser);

private:
    void initialise_part(const Lvalue& part, const clang::Expr* value);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Sizes& sizes_;
    Accesses& accesses_;
    ProgramLowering& program_ = function_.program();
    const clang::FunctionDecl* declaration_ = function_.declaration();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
