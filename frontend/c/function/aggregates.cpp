#include "frontend/c/function/aggregates.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;

void Aggregates::lower_into(const Lvalue& target, const Expr* expression) {
    expression = unwrapped(expression);
    const auto within = function_.enter(expression);
    const auto into_target = [&](const Expr* inner) { lower_into(target, inner); };
    const auto copy_from = [&](Value source) {
        accesses_.move_to(
            {.type = expression->getType(), .location = source, .source = expression});
        builder_.copy_bytes(target.location, source, sizes_.size_of(plain(expression->getType())));
    };
    const auto* conversion = dyn_cast<clang::CastExpr>(expression);
    const clang::CastKind kind =
        conversion != nullptr ? conversion->getCastKind() : clang::CK_Dependent;
    const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
    const Expr* operand = conversion != nullptr ? unwrapped(conversion->getSubExpr()) : nullptr;

    // Clang wraps the argument for a transparent union in a compound literal that is no lvalue.
    if (kind == clang::CK_ToUnion || isa<clang::CompoundLiteralExpr>(expression) ||
        (kind == clang::CK_LValueToRValue && isa<clang::CompoundLiteralExpr>(operand))) {
        initialisers_.initialise(target, expression);
    } else if (kind == clang::CK_LValueToRValue && operand->getType()->isAtomicType()) {
        atomics_.load_aggregate(evaluator_.lvalue(operand), target);
    } else if (kind == clang::CK_LValueToRValue) {
        copy_from(evaluator_.lvalue(operand).location);
    } else if (kind == clang::CK_NoOp || kind == clang::CK_AtomicToNonAtomic ||
               kind == clang::CK_NonAtomicToAtomic) {
        into_target(operand);
    } else if (expression->isGLValue() || isa<clang::MemberExpr>(expression)) {
        copy_from(evaluator_.lvalue(expression).location);
    } else if (const auto* invocation = dyn_cast<clang::CallExpr>(expression)) {
        calls_.lower(invocation, target.location);
    } else if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
        conditions_.conditional(choice, into_target);
    } else if (const auto* statements = dyn_cast<clang::StmtExpr>(expression)) {
        evaluator_.statement_expression(statements, into_target);
    } else if (const auto* next = dyn_cast<clang::VAArgExpr>(expression)) {
        copy_from(variadics_.next(next));
    } else if (const auto* access = dyn_cast<clang::AtomicExpr>(expression)) {
        atomics_.operation(access, target);
    } else if (binary != nullptr && binary->isCommaOp()) {
        evaluator_.discard(binary->getLHS());
        into_target(binary->getRHS());
    } else if (binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
        into_target(binary->getRHS());
        assign_from(binary, target.location);
    } else {
        function_.refuse_construct(expression);
    }
}

Value Aggregates::lower(const Expr* expression) {
    expression = unwrapped(expression);
    if (const auto* read = dyn_cast<clang::CastExpr>(expression);
        read != nullptr && read->getCastKind() == clang::CK_LValueToRValue &&
        !read->getType()->isAtomicType() &&
        !isa<clang::CompoundLiteralExpr>(unwrapped(read->getSubExpr()))) {
        return evaluator_.lvalue(read->getSubExpr()).location;
    }
    const Lvalue copy = accesses_.temporary(expression);
    lower_into(copy, expression);
    return copy.location;
}

void Aggregates::assign(const clang::BinaryOperator* assignment) {
    assign_from(assignment, lower(assignment->getRHS()));
}

void Aggregates::assign_from(const clang::BinaryOperator* assignment, Value source) {
    const Expr* value = assignment->getRHS();
    const Lvalue target = evaluator_.lvalue(assignment->getLHS());
    if (target.type->isAtomicType()) {
        atomics_.store_aggregate(target,
                                 {.type = plain(target.type), .location = source, .source = value});
    } else {
        accesses_.move_to(target);
        builder_.copy_bytes(target.location, source, sizes_.size_of(target.type));
    }
}

}  // namespace plait::frontend
