#include "frontend/c/function/survey.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

#include "frontend/assembly/assembly.hpp"

namespace plait::frontend {

using clang::AtomicExpr;
using clang::dyn_cast;
using clang::isa;

const clang::Expr* addressed_lvalue(const clang::Expr* pointer, const Layout& layout) {
    const clang::Expr* inner = unwrapped(pointer);
    while (const auto* conversion = dyn_cast<clang::CastExpr>(inner)) {
        if (conversion->getCastKind() != clang::CK_BitCast &&
            conversion->getCastKind() != clang::CK_NoOp) {
            return nullptr;
        }
        inner = unwrapped(conversion->getSubExpr());
    }
    const auto* address = dyn_cast<clang::UnaryOperator>(inner);
    if (address == nullptr || address->getOpcode() != clang::UO_AddrOf) {
        return nullptr;
    }
    const clang::QualType have = address->getSubExpr()->getType();
    const clang::QualType want = pointer->getType()->getPointeeType();
    const bool fits = plain(have) == plain(want) || (is_scalar(have) && is_scalar(want) &&
                                                     layout.width(have) == layout.width(want));
    return fits ? address->getSubExpr() : nullptr;
}

std::vector<const clang::Expr*> value_pointers(const clang::Stmt* statement) {
    if (const auto* call = dyn_cast<clang::CallExpr>(statement);
        call != nullptr && call->getBuiltinCallee() != 0 &&
        call->getDirectCallee()->getName().ends_with("_overflow")) {
        return {call->getArg(2)};
    }
    const auto* atomic = dyn_cast<AtomicExpr>(statement);
    if (atomic == nullptr) {
        return {};
    }
    switch (atomic->getOp()) {
        case AtomicExpr::AO__atomic_exchange:
        case AtomicExpr::AO__atomic_compare_exchange: return {atomic->getVal1(), atomic->getVal2()};
        case AtomicExpr::AO__atomic_load:
        case AtomicExpr::AO__atomic_store: return {atomic->getVal1()};
        default: break;
    }
    return atomic->isCmpXChg() ? std::vector<const clang::Expr*>{atomic->getVal1()}
                               : std::vector<const clang::Expr*>{};
}

Survey::Survey(const clang::FunctionDecl* function, const Layout& layout) {
    if (const clang::Stmt* body = function->getBody()) {
        for (const clang::ParmVarDecl* parameter : function->parameters()) {
            visit_type(parameter->getOriginalType(), layout);
        }
        visit(body, layout);
    }
}

bool Survey::can_repeat(const clang::VarDecl* variable) const {
    const auto found = declarations_.find(variable);
    if (found == declarations_.end()) {
        return false;
    }
    const Span before = found->second;
    const auto is_jumped_back_to = [&](const auto& label) {
        const auto jumps = jumps_.find(label.second);
        return jumps != jumps_.end() && jumps->second.last > before.last;
    };
    return std::any_of(labels_.lower_bound(before.first), labels_.upper_bound(before.last),
                       is_jumped_back_to);
}

bool Survey::is_jumped_into(const clang::Stmt* statement) const {
    const auto found = labelled_.find(statement);
    if (found == labelled_.end()) {
        return false;
    }
    const Span span = found->second.span;
    const auto is_target = [&](const auto& label) {
        const auto jumps = jumps_.find(label.second);
        return jumps != jumps_.end() &&
               (jumps->second.first < span.first || jumps->second.last > span.last);
    };
    return found->second.has_cases ||
           std::any_of(labels_.lower_bound(span.first), labels_.upper_bound(span.last), is_target);
}

void Survey::take_address(const clang::Expr* lvalue) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(lvalue->IgnoreParenCasts())) {
        address_taken_.insert(name->getDecl());
    }
}

void Survey::note_jump(const clang::LabelDecl* label) {
    Span& sources = jumps_[label];
    sources = {std::min(sources.first, position_), std::max(sources.last, position_)};
}

void Survey::note_assembly(const clang::GCCAsmStmt* code) {
    const auto note_operand = [&](llvm::StringRef constraint, const clang::Expr* operand) {
        if (is_memory_constraint(constraint)) {
            take_address(operand);
        }
        if (const auto* name = dyn_cast<clang::DeclRefExpr>(operand->IgnoreParenImpCasts())) {
            assembly_operands_.insert(name->getDecl());
        }
    };
    for (unsigned i = 0; i < code->getNumOutputs(); ++i) {
        note_operand(code->getOutputConstraint(i), code->getOutputExpr(i));
    }
    for (unsigned i = 0; i < code->getNumInputs(); ++i) {
        note_operand(code->getInputConstraint(i), code->getInputExpr(i));
    }
    for (const clang::AddrLabelExpr* label : code->labels()) {
        note_jump(label->getLabel());
    }
}

void Survey::note(const clang::Stmt* statement) {
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(statement)) {
        if (llvm::is_contained({clang::UO_AddrOf, clang::UO_Real, clang::UO_Imag},
                               unary->getOpcode())) {
            take_address(unary->getSubExpr());
        }
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
        labels_[position_] = label->getDecl();
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(statement)) {
        note_jump(jump->getLabel());
    } else if (const auto* address = dyn_cast<clang::AddrLabelExpr>(statement)) {
        addressed_labels_.push_back(address->getLabel());
        jumps_[address->getLabel()] = {0, none};  // A computed goto may be anywhere.
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            declarations_[declaration] = {block_start_, position_};
        }
    } else if (const auto* call = dyn_cast<clang::CallExpr>(statement)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        uses_alloca_ |= callee != nullptr && (callee->getName() == "alloca" ||
                                              callee->getName().starts_with("__builtin_alloca"));
    } else if (const auto* code = dyn_cast<clang::GCCAsmStmt>(statement)) {
        note_assembly(code);
    }
}

void Survey::visit_type(clang::QualType type, const Layout& layout) {
    for (const TypeOperand& operand : layout.operands_of(type)) {
        visit(operand.expression, layout);
    }
}

void Survey::visit_types(const clang::Stmt* statement, const Layout& layout) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
                visit_type(variable->getType(), layout);
            } else if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration)) {
                visit_type(alias->getUnderlyingType(), layout);
            }
        }
    } else if (isa<clang::ExplicitCastExpr, clang::CompoundLiteralExpr>(statement)) {
        visit_type(clang::cast<clang::Expr>(statement)->getType(), layout);
    } else if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(statement);
               size != nullptr && size->isArgumentType()) {
        visit_type(size->getArgumentType(), layout);
    }
}

Survey::Labels Survey::visit(const clang::Stmt* statement, const Layout& layout) {
    const unsigned first = ++position_;
    note(statement);
    visit_types(statement, layout);
    const llvm::SaveAndRestore block(
        block_start_, isa<clang::CompoundStmt, clang::ForStmt>(statement) ? first : block_start_);
    Labels labels{isa<clang::LabelStmt>(statement), isa<clang::SwitchCase>(statement)};
    const std::vector<const clang::Expr*> exempt = value_pointers(statement);
    for (const clang::Stmt* child : statement->children()) {
        if (llvm::is_contained(exempt, child)) {
            const clang::Expr* lvalue = addressed_lvalue(clang::cast<clang::Expr>(child), layout);
            child = lvalue != nullptr ? lvalue : child;
        }
        const Labels inner = child != nullptr ? visit(child, layout) : Labels{};
        labels.named |= inner.named;
        labels.cases |= inner.cases && !isa<clang::SwitchStmt>(statement);
    }
    if (isa<clang::Expr>(statement)) {
        return {};  // No jump enters a statement expression.
    }
    if (labels.named || labels.cases) {
        labelled_[statement] = {{first, position_}, labels.cases};
    }
    return labels;
}

}  // namespace plait::frontend
