#pragma once

#include <map>
#include <set>
#include <vector>

#include "frontend/c/clang_ast.hpp"
#include "frontend/c/types.hpp"

namespace plait::frontend {

/// The lvalue `x` if `pointer` is `&x`, perhaps cast to a type of the same size; otherwise null.
const clang::Expr* addressed_lvalue(const clang::Expr* pointer, const Layout& layout);

/// The arguments through which a builtin passes values, so that they take no address.
std::vector<const clang::Expr*> value_pointers(const clang::Stmt* statement);

/// What lowering must know about a function's body before it starts.
class Survey {
public:
    /// `body` may be null.
    Survey(const clang::Stmt* body, const Layout& layout);

    [[nodiscard]] bool takes_address_of(const clang::Decl* variable) const {
        return address_taken_.contains(variable);
    }
    [[nodiscard]] bool uses_alloca() const { return uses_alloca_; }
    [[nodiscard]] const std::vector<const clang::LabelDecl*>& addressed_labels() const {
        return addressed_labels_;
    }
    /// Whether it holds a label or a case, apart from the cases of a switch that it holds.
    [[nodiscard]] bool has_labels(const clang::Stmt* statement) const {
        return labelled_.contains(statement);
    }
    /// Whether a jump from outside can land in it.
    [[nodiscard]] bool is_jumped_into(const clang::Stmt* statement) const;

private:
    /// Statements are numbered in the order of the source.
    struct Span {
        unsigned first = none;
        unsigned last = 0;
    };
    struct Labels {
        bool named = false;
        bool cases = false;
    };
    struct Labelled {
        Span span;
        bool has_cases = false;
    };

    Labels visit(const clang::Stmt* statement, const Layout& layout);
    void note(const clang::Stmt* statement);
    void take_address(const clang::Expr* lvalue);

    std::set<const clang::Decl*> address_taken_;
    std::vector<const clang::LabelDecl*> addressed_labels_;
    bool uses_alloca_ = false;
    unsigned position_ = 0;
    std::map<const clang::Stmt*, Labelled> labelled_;
    std::map<unsigned, const clang::LabelDecl*> labels_;
    /// Where the jumps to each label are.
    std::map<const clang::LabelDecl*, Span> jumps_;
};

}  // namespace plait::frontend
