#include "frontend/c/function/unused_values.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::QualType;

void UnusedValues::discard(const Expr* expression) {
    expression = unwrapped(expression);
    const auto within = function_.enter(expression);
    const QualType type = expression->getType();
    const auto* conversion = dyn_cast<clang::CastExpr>(expression);
    const auto* operation = dyn_cast<clang::BinaryOperator>(expression);
    if (conversion != nullptr && conversion->getCastKind() == clang::CK_LValueToRValue &&
        !(is_aggregate(type) && type->isAtomicType())) {
        read_in_vain(evaluator_.lvalue(conversion->getSubExpr()));
    } else if (conversion != nullptr && (conversion->getCastKind() == clang::CK_AtomicToNonAtomic ||
                                         conversion->getCastKind() == clang::CK_ToVoid)) {
        discard(conversion->getSubExpr());
    } else if (operation != nullptr && operation->isCommaOp()) {
        discard(operation->getLHS());
        discard(operation->getRHS());
    } else if (expression->isGLValue() || type->isFunctionType()) {
        evaluator_.lvalue(expression);
    } else if (const auto* call = dyn_cast<clang::CallExpr>(expression);
               call != nullptr && !is_aggregate(type)) {
        calls_.lower(call, std::nullopt, false);
    } else if (!is_aggregate(type)) {
        evaluator_.scalar(expression);
    } else if (operation != nullptr && operation->getOpcode() == clang::BO_Assign) {
        aggregates_.assign(operation);
    } else {
        evaluator_.aggregate(expression);
    }
}

void UnusedValues::read_in_vain(const Lvalue& lvalue) {
    const bool is_observable = lvalue.type.isVolatileQualified() || lvalue.type->isAtomicType();
    if (lvalue.is_register() || lvalue.type->isVoidType()) {
        return;
    }
    if (is_aggregate(lvalue.type)) {
        if (lvalue.type->isAtomicType()) {
            const unsigned width = atomic_accesses_.width_of(lvalue);
            accesses_.move_to(lvalue);
            atomic_accesses_.load(lvalue, width, PLAIT_SEQ_CST);
        } else if (is_observable) {
            const Value copy = accesses_.temporary(lvalue.source).location;
            accesses_.move_to(lvalue);
            builder_.copy_bytes(copy, lvalue.location, sizes_.size_of(lvalue.type));
        }
        return;
    }
    if (is_observable) {
        accesses_.load(lvalue);
    } else {
        accesses_.touch(lvalue);
    }
}

}  // namespace plait::frontend
