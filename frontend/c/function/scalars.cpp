#include "frontend/c/function/scalars.hpp"

#include <clang/AST/ExprCXX.h>

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::QualType;

namespace {

std::optional<plait_update> atomic_update(clang::BinaryOperatorKind op) {
    switch (op) {
        case clang::BO_Add: return PLAIT_FETCH_ADD;
        case clang::BO_Sub: return PLAIT_FETCH_SUB;
        case clang::BO_And: return PLAIT_FETCH_AND;
        case clang::BO_Or: return PLAIT_FETCH_OR;
        case clang::BO_Xor: return PLAIT_FETCH_XOR;
        default: return std::nullopt;
    }
}

}  // namespace

Value Scalars::lower(const Expr* expression) {
    expression = unwrapped(expression);
    const QualType type = expression->getType();
    if (is_aggregate(type)) {
        return function_.refuse_construct(expression);
    }
    if (expression->isGLValue() || isa<clang::MemberExpr>(expression)) {
        return accesses_.load(evaluator_.lvalue(expression));
    }
    const auto within = function_.enter(expression);
    if (const auto* conversion = dyn_cast<clang::CastExpr>(expression)) {
        return cast(conversion);
    }
    if (const auto* operation = dyn_cast<clang::UnaryOperator>(expression)) {
        return unary(operation);
    }
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(expression)) {
        return binary(operation);
    }
    if (const auto* invocation = dyn_cast<clang::CallExpr>(expression)) {
        return calls_.lower(invocation);
    }
    if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
        return joined(choice, [&](const auto& take) { conditions_.conditional(choice, take); });
    }
    if (const auto* statements = dyn_cast<clang::StmtExpr>(expression)) {
        return joined(statements,
                      [&](const auto& take) { evaluator_.statement_expression(statements, take); });
    }
    if (const auto* access = dyn_cast<clang::AtomicExpr>(expression)) {
        const Value bits = atomics_.operation(access);
        return type->isVoidType() ? word(0) : builder_.resize(bits, layout_.width(type));
    }
    if (const auto* next = dyn_cast<clang::VAArgExpr>(expression)) {
        return accesses_.load(
            {.type = plain(type), .location = variadics_.next(next), .source = next});
    }
    if (const std::optional<Value> shared = conditions_.shared_operand(expression)) {
        return *shared;
    }
    if (const auto* label = dyn_cast<clang::AddrLabelExpr>(expression)) {
        return program_.label_number(label->getLabel());
    }
    const auto* list = dyn_cast<clang::InitListExpr>(expression);
    if (list != nullptr && list->getNumInits() > 1 && is_complex(type)) {
        const Value real = lower(list->getInit(0));
        return arithmetic_.make_complex(real, lower(list->getInit(1)));
    }
    if (list != nullptr && list->getNumInits() > 0) {
        return lower(list->getInit(0));
    }
    if (list != nullptr ||
        isa<clang::ImplicitValueInitExpr, clang::CXXNullPtrLiteralExpr>(expression)) {
        return constant(layout_.width(type), 0);
    }
    if (const auto* position = dyn_cast<clang::SourceLocExpr>(expression);
        position != nullptr && !position->isIntType()) {
        const auto* text =
            position->EvaluateInContext(context_, nullptr).getLValueBase().get<const Expr*>();
        return evaluator_.lvalue(text).location;
    }
    const std::optional<Value> number = layout_.number(expression);
    return number ? *number : size_or_offset(expression);
}

Value Scalars::joined(const Expr* expression,
                      const std::function<void(const std::function<void(const Expr*)>&)>& walk) {
    if (expression->getType()->isVoidType()) {
        walk([&](const Expr* result) { evaluator_.discard(result); });
        return word(0);
    }
    const Value variable = builder_.variable(layout_.width(expression->getType()));
    walk([&](const Expr* result) { builder_.assign(variable, lower(result)); });
    return builder_.read(variable);
}

Value Scalars::cast(const clang::CastExpr* expression) {
    const Expr* operand = expression->getSubExpr();
    if (const auto* written = dyn_cast<clang::ExplicitCastExpr>(expression)) {
        sizes_.capture(written->getTypeAsWritten());
    }
    switch (expression->getCastKind()) {
        case clang::CK_ToVoid: evaluator_.discard(operand); return word(0);
        case clang::CK_LValueToRValue:
            if (expression->getType()->isVoidType()) {
                evaluator_.lvalue(operand);
                return word(0);
            }
            return lower(operand);
        case clang::CK_ArrayToPointerDecay:
        case clang::CK_FunctionToPointerDecay:
        case clang::CK_BuiltinFnToFnPtr: return accesses_.address_of(evaluator_.lvalue(operand));
        case clang::CK_NoOp:
        case clang::CK_BitCast:
        case clang::CK_AtomicToNonAtomic:
        case clang::CK_NonAtomicToAtomic:
        case clang::CK_NullToPointer:
        case clang::CK_IntegralToPointer:
        case clang::CK_PointerToIntegral:
        case clang::CK_PointerToBoolean:
        case clang::CK_IntegralCast:
        case clang::CK_IntegralToBoolean:
        case clang::CK_IntegralToFloating:
        case clang::CK_FloatingCast:
        case clang::CK_FloatingToBoolean:
        case clang::CK_FloatingToIntegral:
        case clang::CK_FloatingRealToComplex:
        case clang::CK_FloatingComplexCast:
        case clang::CK_FloatingComplexToBoolean:
        case clang::CK_FloatingComplexToReal:
            return arithmetic_.convert({lower(operand), operand->getType()}, expression->getType());
        default: return function_.refuse_construct(expression);
    }
}

Value Scalars::unary(const clang::UnaryOperator* expression) {
    const Expr* operand = expression->getSubExpr();
    const QualType type = plain(operand->getType());
    const unsigned width = layout_.width(expression->getType());
    if (expression->isIncrementDecrementOp()) {
        return modify(operand, expression->isIncrementOp() ? clang::BO_Add : clang::BO_Sub,
                      {constant(32, 1), context_.IntTy},
                      type->isBooleanType() ? context_.IntTy : type, expression->isPostfix());
    }
    if (is_complex(type) && expression->getOpcode() != clang::UO_AddrOf) {
        const std::string op = clang::UnaryOperator::getOpcodeStr(expression->getOpcode()).str();
        return arithmetic_.apply(op + "(a0)", false, {{lower(operand), type}},
                                 layout_.native_type(expression->getType()));
    }
    switch (expression->getOpcode()) {
        case clang::UO_AddrOf:
            return accesses_.address_of(lvalues_.lower(operand, Lvalues::Use::address));
        case clang::UO_Deref:  // of a pointer to void
        case clang::UO_Plus: return lower(operand);
        case clang::UO_Minus:
            return is_floating(type)
                       ? builder_.binary(PLAIT_XOR, lower(operand), Bits{1} << (width - 1))
                       : arithmetic_.binary(clang::BO_Sub, {constant(width, 0), type},
                                            {lower(operand), type});
        case clang::UO_Not: return builder_.invert(lower(operand));
        case clang::UO_LNot:
            return builder_.resize(builder_.invert(arithmetic_.truth({lower(operand), type})),
                                   width);
        default: return function_.refuse_construct(expression);
    }
}

Value Scalars::binary(const clang::BinaryOperator* expression) {
    const Expr* left = expression->getLHS();
    const Expr* right = expression->getRHS();
    if (expression->isLogicalOp()) {
        return conditions_.logical(expression);
    }
    if (expression->isCommaOp()) {
        evaluator_.discard(left);
        if (expression->getType()->isVoidType()) {
            evaluator_.discard(right);
            return word(0);
        }
        return lower(right);
    }
    if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(expression)) {
        return modify(left,
                      clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()),
                      {lower(right), right->getType()}, compound->getComputationLHSType(), false);
    }
    if (expression->isAssignmentOp()) {
        const Value value = lower(right);
        return accesses_.store(evaluator_.lvalue(left), value);
    }
    const Operand first{lower(left), left->getType()};
    const Operand second{lower(right), right->getType()};
    function_.move_to(expression->getOperatorLoc());
    return builder_.resize(arithmetic_.binary(expression->getOpcode(), first, second),
                           layout_.width(expression->getType()));
}

Value Scalars::modify(const Expr* lvalue, clang::BinaryOperatorKind op, Operand right,
                      QualType computation, bool gives_old) {
    const Lvalue target = evaluator_.lvalue(lvalue);
    if (!is_scalar(computation) || !is_scalar(right.type)) {
        return function_.refuse_construct(lvalue);
    }
    const unsigned width = layout_.width(target.type);
    const auto change = [&](Value old) {
        const Value left =
            arithmetic_.convert({builder_.resize(old, width), target.type}, computation);
        const QualType result = is_complex(right.type) ? right.type : computation;
        return arithmetic_.convert({arithmetic_.binary(op, {left, computation}, right), result},
                                   target.type);
    };
    if (!target.type->isAtomicType() || target.is_register()) {
        const Value old = accesses_.load(target);
        const Value stored = accesses_.store(target, change(old));
        return gives_old ? old : stored;
    }
    const std::optional<plait_update> update = atomic_update(op);
    Value old;
    accesses_.move_to(target);
    if (update && !is_floating(computation) && !plain(target.type)->isBooleanType()) {
        const Value operand = is_pointer(target.type) ? arithmetic_.scaled(right, target.type)
                                                      : arithmetic_.convert(right, target.type);
        old = builder_.update(*update, target.location, operand, PLAIT_SEQ_CST);
    } else {
        old = builder_.update_by_retrying(target.location, width, PLAIT_SEQ_CST, change);
    }
    return gives_old ? old : change(old);
}

/// Those that are not constant.
Value Scalars::size_or_offset(const Expr* expression) {
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expression);
        size != nullptr && size->getKind() == clang::UETT_SizeOf) {
        if (size->isArgumentType()) {
            sizes_.capture(size->getArgumentType());
        } else {
            evaluator_.discard(size->getArgumentExpr());
        }
        return sizes_.size_of(size->getTypeOfArgument());
    }
    const auto* path = dyn_cast<clang::OffsetOfExpr>(expression);
    if (path == nullptr) {
        return function_.refuse_construct(expression);
    }
    Value offset = word(0);
    QualType type = path->getTypeSourceInfo()->getType();
    for (unsigned i = 0; i < path->getNumComponents(); ++i) {
        const clang::OffsetOfNode& step = path->getComponent(i);
        if (step.getKind() == clang::OffsetOfNode::Field) {
            offset = builder_.offset(offset, context_.getFieldOffset(step.getField()) / 8);
            type = step.getField()->getType();
        } else {
            const Expr* index = path->getIndexExpr(step.getArrayExprIndex());
            type = context_.getAsArrayType(type)->getElementType();
            offset = builder_.binary(PLAIT_ADD, offset,
                                     arithmetic_.scaled({lower(index), index->getType()},
                                                        context_.getPointerType(type)));
        }
    }
    return offset;
}

}  // namespace plait::frontend
