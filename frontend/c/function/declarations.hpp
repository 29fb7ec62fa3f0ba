#pragma once

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/cleanups.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/initialisers.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

/// Makes the parameters and local variables, each as a register or as an object in memory.
class Declarations {
public:
    Declarations(CurrentFunction& function, Sizes& sizes, Arithmetic& arithmetic,
                 Accesses& accesses, Cleanups& cleanups, Initialisers& initialisers,
                 Lvalues& lvalues)
        : function_(function),
          sizes_(sizes),
          arithmetic_(arithmetic),
          accesses_(accesses),
          cleanups_(cleanups),
          initialisers_(initialisers),
          lvalues_(lvalues) {}

    void receive(const clang::ParmVarDecl* parameter);
    void declare(const clang::Decl* declaration);

private:
    Lvalue create_variable(const clang::VarDecl* variable);
    /// What reaching a declaration without an initialiser does to an object that is alive.
    void make_indeterminate(const Lvalue& local);

    CurrentFunction& function_;
    Sizes& sizes_;
    Arithmetic& arithmetic_;
    Accesses& accesses_;
    Cleanups& cleanups_;
    Initialisers& initialisers_;
    Lvalues& lvalues_;
    ProgramLowering& program_ = function_.program();
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    const Survey& survey_ = function_.survey();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();
};

}  // namespace plait::frontend
