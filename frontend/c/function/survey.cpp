#include "frontend/c/function/survey.hpp"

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

Survey::Survey(const clang::Stmt* body, const Layout& layout) {
    if (body != nullptr) {
        visit(body, layout);
    }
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

void Survey::note(const clang::Stmt* statement) {
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(statement)) {
        if (llvm::is_contained({clang::UO_AddrOf, clang::UO_Real, clang::UO_Imag},
                               unary->getOpcode())) {
            take_address(unary->getSubExpr());
        }
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
        labels_[position_] = label->getDecl();
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(statement)) {
        Span& sources = jumps_[jump->getLabel()];
        sources = {std::min(sources.first, position_), position_};
    } else if (const auto* address = dyn_cast<clang::AddrLabelExpr>(statement)) {
        addressed_labels_.push_back(address->getLabel());
        jumps_[address->getLabel()].first = 0;  // A computed goto may be anywhere.
    } else if (const auto* call = dyn_cast<clang::CallExpr>(statement)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        uses_alloca_ |= callee != nullptr && (callee->getName() == "alloca" ||
                                              callee->getName().starts_with("__builtin_alloca"));
    } else if (const auto* code = dyn_cast<clang::GCCAsmStmt>(statement)) {
        for (unsigned i = 0; i < code->getNumOutputs(); ++i) {
            if (is_memory_constraint(code->getOutputConstraint(i).str())) {
                take_address(code->getOutputExpr(i));
            }
        }
        for (unsigned i = 0; i < code->getNumInputs(); ++i) {
            if (is_memory_constraint(code->getInputConstraint(i).str())) {
                take_address(code->getInputExpr(i));
            }
        }
    }
}

Survey::Labels Survey::visit(const clang::Stmt* statement, const Layout& layout) {
    const unsigned first = ++position_;
    note(statement);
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
