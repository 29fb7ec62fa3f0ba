#include "frontend/cxx/syntax/bodies.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include "runtime/library/include/plait/cleanup.h"

namespace plait::frontend::cxx {
namespace {

/// Whether a jump from outside the statement can land in it.
bool has_landing(const clang::Stmt* statement, bool counts_cases = true) {
    if (statement == nullptr || clang::isa<clang::Expr>(statement)) {
        return false;
    }
    counts_cases &= !clang::isa<clang::SwitchStmt>(statement);
    return clang::isa<clang::LabelStmt>(statement) ||
           (counts_cases && clang::isa<clang::SwitchCase>(statement)) ||
           llvm::any_of(statement->children(),
                        [&](const clang::Stmt* part) { return has_landing(part, counts_cases); });
}

class BodyEditor {
public:
    BodyEditor(clang::FunctionDecl& function, bool stacks_cleanups)
        : function_(function), stacks_cleanups_(stacks_cleanups) {}

    void edit(clang::Stmt* statement) {
        if (auto* lambda = clang::dyn_cast<clang::LambdaExpr>(statement)) {
            return edit_bodies(*lambda->getCallOperator(), stacks_cleanups_);
        }
        for (clang::Stmt* part : statement->children()) {
            if (part != nullptr) {
                edit(part);
            }
        }
        if (auto* block = clang::dyn_cast<clang::CompoundStmt>(statement)) {
            label_skipped_declarations(*block);
        } else if (auto* member = clang::dyn_cast<clang::MemberExpr>(statement)) {
            name_atomic_result(*member);
        } else if (auto* declarations = clang::dyn_cast<clang::DeclStmt>(statement);
                   declarations != nullptr && stacks_cleanups_) {
            stack_cleanups(*declarations);
        }
    }

private:
    /// Clang says nothing of a variable whose declaration is dead code, as at the start of a
    /// `switch`, and a label keeps it from being that. No constant expression can pass a label.
    void label_skipped_declarations(clang::CompoundStmt& block) {
        bool is_before_landing = false;
        for (clang::Stmt*& statement : llvm::reverse(block.body())) {
            if (is_before_landing && clang::isa<clang::DeclStmt>(statement) &&
                !function_.isConstexpr()) {
                const clang::SourceLocation at = statement->getBeginLoc();
                auto* label = clang::LabelDecl::Create(context_, &function_, at,
                                                       &context_.Idents.get("declaration"));
                label->setStmt(new (context_) clang::LabelStmt(at, label, statement));
                statement = label->getStmt();
            }
            is_before_landing = is_before_landing || has_landing(statement);
        }
    }

    /// Clang cannot compile `atomic_load(p).member`, but can `({ atomic_load(p); }).member`.
    void name_atomic_result(clang::MemberExpr& member) {
        clang::Expr* base = member.getBase();
        if (!member.isArrow() && clang::isa<clang::AtomicExpr>(base->IgnoreParens())) {
            const clang::SourceLocation at = base->getBeginLoc();
            clang::Stmt* const only = base;
            member.setBase(new (context_) clang::StmtExpr(
                clang::CompoundStmt::Create(context_, only, {}, at, at), base->getType(), at, at,
                0));
        }
    }

    clang::FunctionDecl* model(llvm::StringRef name) const {
        return context_.getTranslationUnitDecl()
            ->lookup(&context_.Idents.get(name))
            .find_first<clang::FunctionDecl>();
    }

    clang::Expr* address_of(clang::ValueDecl* object, clang::SourceLocation at) const {
        auto* name = clang::DeclRefExpr::Create(context_, {}, {}, object, false, at,
                                                object->getType(), clang::VK_LValue);
        return clang::UnaryOperator::Create(context_, name, clang::UO_AddrOf,
                                            context_.getPointerType(object->getType()),
                                            clang::VK_PRValue, clang::OK_Ordinary, at, false, {});
    }

    clang::VarDecl* add_variable(clang::QualType type, clang::SourceLocation at) const {
        auto* variable =
            clang::VarDecl::Create(context_, &function_, at, at, &context_.Idents.get("__cleanup"),
                                   type, nullptr, clang::SC_None);
        variable->setImplicit();
        return variable;
    }

    /// After `T v CLEANUP(f);` come `char r[] CLEANUP(drop); int i = (add(&r, f, &v), 0);`.
    void push_handler(clang::VarDecl& variable, clang::FunctionDecl* cleanup,
                      std::vector<clang::Decl*>& declarations) const {
        const clang::SourceLocation at = variable.getLocation();
        clang::VarDecl* record = add_variable(
            context_.getConstantArrayType(context_.CharTy, llvm::APInt(64, sizeof(__plait_cleanup)),
                                          nullptr, clang::ArraySizeModifier::Normal, 0),
            at);
        record->addAttr(
            clang::CleanupAttr::CreateImplicit(context_, model("__plait_cleanup_drop")));
        auto* call = clang::CallExpr::Create(
            context_, address_of(model("__plait_cleanup_add"), at),
            {address_of(record, at), address_of(cleanup, at), address_of(&variable, at)},
            context_.VoidTy, clang::VK_PRValue, at, {});
        clang::VarDecl* pushed = add_variable(context_.IntTy, at);
        pushed->setInit(clang::BinaryOperator::Create(
            context_, call, new (context_) clang::ImplicitValueInitExpr(context_.IntTy),
            clang::BO_Comma, context_.IntTy, clang::VK_PRValue, clang::OK_Ordinary, at, {}));
        declarations.insert(declarations.end(), {record, pushed});
    }

    void stack_cleanups(clang::DeclStmt& statement) const {
        std::vector<clang::Decl*> declarations;
        for (clang::Decl* declaration : statement.decls()) {
            declarations.push_back(declaration);
            const auto* cleanup = declaration->getAttr<clang::CleanupAttr>();
            // The record of `pthread_cleanup_push` is on the stack of handlers anyway.
            if (cleanup != nullptr &&
                cleanup->getFunctionDecl()->getName() != "__plait_cleanup_leave") {
                push_handler(*clang::cast<clang::VarDecl>(declaration), cleanup->getFunctionDecl(),
                             declarations);
            }
        }
        statement.setDeclGroup(
            clang::DeclGroupRef::Create(context_, declarations.data(), declarations.size()));
    }

    clang::FunctionDecl& function_;
    clang::ASTContext& context_ = function_.getASTContext();
    bool stacks_cleanups_;
};

}  // namespace

void edit_bodies(clang::Decl& declaration, bool stacks_cleanups) {
    // A template's instances come by themselves.
    if (declaration.isTemplated() || declaration.isInvalidDecl() ||
        declaration.isInStdNamespace()) {
        return;
    }
    if (auto* function = clang::dyn_cast<clang::FunctionDecl>(&declaration)) {
        if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr) {
            BodyEditor(*function, stacks_cleanups).edit(function->getBody());
        }
    } else if (const auto* scope = clang::dyn_cast<clang::DeclContext>(&declaration)) {
        for (clang::Decl* member : scope->decls()) {
            edit_bodies(*member, stacks_cleanups);
        }
    }
}

}  // namespace plait::frontend::cxx
