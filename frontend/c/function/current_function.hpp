#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/SaveAndRestore.h>

#include <functional>
#include <optional>
#include <string>

#include "frontend/c/clang_ast.hpp"
#include "frontend/c/function/routes.hpp"
#include "frontend/c/function/scopes.hpp"
#include "frontend/c/function/survey.hpp"
#include "frontend/c/program.hpp"
#include "frontend/c/types.hpp"
#include "frontend/ir/builder.hpp"

namespace plait::frontend {

/// The function that is being lowered: its source, and where its next instruction goes.
class CurrentFunction {
public:
    CurrentFunction(ProgramLowering& program, const clang::FunctionDecl* declaration,
                    FunctionId id);

    ProgramLowering& program() { return program_; }
    [[nodiscard]] const clang::FunctionDecl* declaration() const { return declaration_; }
    [[nodiscard]] const clang::ASTContext& context() const { return context_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const Survey& survey() const { return survey_; }
    Builder& builder() { return builder_; }
    Scopes& scopes() { return scopes_; }

    [[nodiscard]] bool is_in_library() const {
        return program_.linker().unit_of(context_).is_library;
    }
    /// Other threads may still use the entry function's locals until the program has exited.
    [[nodiscard]] bool ends_its_objects() const { return !program_.is_entry(id_); }

    /// Sets the origin of the next instructions.
    void move_to(clang::SourceLocation location, SiteKind kind = SiteKind::other,
                 std::string text = {});
    /// New origins belong to `node` for as long as the result lives.
    [[nodiscard]] llvm::SaveAndRestore<const clang::Stmt*> enter(const clang::Stmt* node) {
        return {node_, node};
    }
    /// An access at the lvalue's position, until another one there is named, is to this memory.
    void name_memory(const clang::Expr* lvalue) { lvalues_[lvalue->getExprLoc()] = lvalue; }
    /// These tell reports about the operands of the next instructions.
    void describe_pointee(const clang::Expr* pointer);
    void describe_call(const clang::CallExpr* call);
    /// Refuses when a run gets here, and returns a stand-in for the value.
    Value refuse(const clang::Stmt* where, const std::string& reason);
    Value refuse_construct(const clang::Stmt* where);
    /// Ends the temporaries that `lower` makes.
    void full_expression(const std::function<void()>& lower);

private:
    ProgramLowering& program_;
    const clang::FunctionDecl* declaration_;
    FunctionId id_;
    const clang::ASTContext& context_;
    Layout layout_;
    Survey survey_;
    Builder builder_;
    Scopes scopes_;
    /// Only for the user's code.
    std::optional<Routes> routes_;
    llvm::DenseMap<clang::SourceLocation, const clang::Expr*> lvalues_;
    bool is_in_system_header_;
    const clang::Stmt* node_ = nullptr;
};

}  // namespace plait::frontend
