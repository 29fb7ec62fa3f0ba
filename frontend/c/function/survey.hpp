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
    /// The function need not have a body.
    Survey(const clang::FunctionDecl* function, const Layout& layout);

    [[nodiscard]] bool takes_address_of(const clang::Decl* variable) const {
        return address_taken_.contains(variable);
    }
    [[nodiscard]] bool is_assembly_operand(const clang::Decl* variable) const {
        return assembly_operands_.contains(variable);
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
    /// Whether a backward jump can reach the declaration again while its variable is alive.
    [[nodiscard]] bool can_repeat(const clang::VarDecl* variable) const;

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
    void note_jump(const clang::LabelDecl* label);
    void note_assembly(const clang::GCCAsmStmt* code);
    /// The expressions within types are no children of any statement.
    void visit_type(clang::QualType type, const Layout& layout);
    void visit_types(const clang::Stmt* statement, const Layout& layout);
    void take_address(const clang::Expr* lvalue);

    std::set<const clang::Decl*> address_taken_;
    std::set<const clang::Decl*> assembly_operands_;
    std::vector<const clang::LabelDecl*> addressed_labels_;
    bool uses_alloca_ = false;
    unsigned position_ = 0;
    unsigned block_start_ = 0;
    /// From the start of each declaration's block to the declaration.
    std::map<const clang::Decl*, Span> declarations_;
    std::map<const clang::Stmt*, Labelled> labelled_;
    std::map<unsigned, const clang::LabelDecl*> labels_;
    /// Where the jumps to each label are.
    std::map<const clang::LabelDecl*, Span> jumps_;
};

}  // namespace plait::frontend
