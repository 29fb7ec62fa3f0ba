#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

#include "frontend/c/clang_ast.hpp"
#include "frontend/c/shapes.hpp"
#include "frontend/operands.hpp"

namespace plait::frontend {

/// Describes the operands of one function's accesses and calls. It follows a local variable that is
/// given only one value, so a macro's temporaries and a cast of `void *` hide nothing.
class Routes {
public:
    Routes(const clang::FunctionDecl* function, Shapes& shapes);

    std::shared_ptr<const Operands> of_lvalue(const clang::Expr* lvalue);
    /// Of an access to what `pointer` points to.
    std::shared_ptr<const Operands> of_pointee(const clang::Expr* pointer);
    std::shared_ptr<const Operands> of_call(const clang::CallExpr* call);

private:
    struct Local {
        /// With a parameter's first value, and each use that is not a read.
        unsigned writes = 0;
        const clang::Expr* value = nullptr;
    };
    struct Receiver {
        clang::QualType type;
        const clang::VarDecl* variable = nullptr;
    };

    void survey(const clang::Stmt* statement);
    void note_assignment(const Receiver& receiver, const clang::Expr* value);
    [[nodiscard]] bool is_steady(const clang::VarDecl* variable) const;

    /// Each returns the pointer that its expression rests on, or null at the route's start.
    const clang::Expr* follow_lvalue(const clang::Expr* lvalue, Route& route, bool& is_indexed);
    const clang::Expr* follow_value(const clang::Expr* value, Route& route, bool& is_indexed);
    void follow(const clang::Expr* pointer, Route& route, bool is_indexed);
    void advance(Route& route, const clang::Expr* index, clang::QualType pointer, int sign) const;

    const clang::ASTContext& context_;
    Shapes& shapes_;
    llvm::DenseMap<const clang::VarDecl*, Local> locals_;
    llvm::DenseMap<const clang::Expr*, Receiver> receivers_;
    /// The calls and variables whose value the function returns.
    llvm::DenseSet<const void*> returned_;
};

}  // namespace plait::frontend
