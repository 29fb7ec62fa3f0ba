#pragma once

#include <cstdint>
#include <map>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/end_pointers.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/initialisers.hpp"
#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

/// Finds what an expression designates.
class Lvalues {
public:
    /// An address alone may lie one element past the end of its array.
    enum class Use : std::uint8_t { access, address };

    Lvalues(CurrentFunction& function, Evaluator& evaluator, Sizes& sizes, Arithmetic& arithmetic,
            Accesses& accesses, Initialisers& initialisers)
        : function_(function),
          evaluator_(evaluator),
          sizes_(sizes),
          arithmetic_(arithmetic),
          accesses_(accesses),
          initialisers_(initialisers) {}

    void bind(const clang::VarDecl* variable, const Lvalue& object);
    Lvalue lower(const clang::Expr* expression, Use use = Use::access);
    /// What `pointer` points to, reported as `x` for `&x` and as `*p` for `p`.
    Lvalue pointee(const clang::Expr* pointer);

private:
    Lvalue named(const clang::DeclRefExpr* reference);
    Lvalue member_of(const clang::MemberExpr* member);
    Value element_address(const clang::Expr* element, const Operand& array, const Operand& index);
    void check_index(const clang::ArraySubscriptExpr* element, const Operand& index, Use use);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Sizes& sizes_;
    Arithmetic& arithmetic_;
    Accesses& accesses_;
    Initialisers& initialisers_;
    ProgramLowering& program_ = function_.program();
    const clang::FunctionDecl* declaration_ = function_.declaration();
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();

    std::map<const clang::Decl*, Lvalue> locals_;
    std::set<const clang::Expr*> end_subscripts_ =
        subscripts_of_end_pointers(declaration_->getBody());
};

}  // namespace plait::frontend
