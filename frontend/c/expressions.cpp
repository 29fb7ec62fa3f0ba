// Scalar expressions and conditions.
#include <clang/AST/ExprCXX.h>

#include "frontend/c/function.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::isa;

namespace {

plait_operator integer_operator(clang::BinaryOperatorKind op, bool signed_operands) {
    switch (op) {
        case clang::BO_Add: return PLAIT_ADD;
        case clang::BO_Sub: return PLAIT_SUB;
        case clang::BO_Mul: return PLAIT_MUL;
        case clang::BO_Div: return signed_operands ? PLAIT_SDIV : PLAIT_UDIV;
        case clang::BO_Rem: return signed_operands ? PLAIT_SREM : PLAIT_UREM;
        case clang::BO_And: return PLAIT_AND;
        case clang::BO_Or: return PLAIT_OR;
        case clang::BO_Xor: return PLAIT_XOR;
        case clang::BO_Shl: return PLAIT_SHL;
        case clang::BO_Shr: return signed_operands ? PLAIT_ASHR : PLAIT_LSHR;
        case clang::BO_EQ: return PLAIT_EQ;
        case clang::BO_NE: return PLAIT_NE;
        case clang::BO_LT:
        case clang::BO_GT: return signed_operands ? PLAIT_SLT : PLAIT_ULT;
        default: return signed_operands ? PLAIT_SLE : PLAIT_ULE;
    }
}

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

const NativeType one_bit{"_Bool", 1};

}  // namespace

Value FunctionLowering::scalar(const Expr* expression) {
    expression = unwrapped(expression);
    const QualType type = expression->getType();
    if (is_aggregate(type)) {
        return refuse_construct(expression);
    }
    if (expression->isGLValue() || isa<clang::MemberExpr>(expression)) {
        return load(place(expression));
    }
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
        return call(invocation);
    }
    if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
        return joined(choice, [&](const auto& take) { conditional(choice, take); });
    }
    if (const auto* statements = dyn_cast<clang::StmtExpr>(expression)) {
        return joined(statements,
                      [&](const auto& take) { statement_expression(statements, take); });
    }
    if (const auto* access = dyn_cast<clang::AtomicExpr>(expression)) {
        const Value bits = atomic(access);
        return type->isVoidType() ? word(0) : builder_.resize(bits, layout_.width(type));
    }
    if (const auto* next = dyn_cast<clang::VAArgExpr>(expression)) {
        return load({.type = plain(type), .location = next_variadic(next), .source = next});
    }
    if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expression);
        opaque_values_.contains(opaque)) {
        return opaque_values_[opaque];
    }
    if (const auto* label = dyn_cast<clang::AddrLabelExpr>(expression)) {
        return program_.label_number(label->getLabel());
    }
    const auto* list = dyn_cast<clang::InitListExpr>(expression);
    if (list != nullptr && list->getNumInits() > 1 && is_complex(type)) {
        return make_complex(list->getInit(0), list->getInit(1));
    }
    if (list != nullptr && list->getNumInits() > 0) {
        return scalar(list->getInit(0));
    }
    if (list != nullptr ||
        isa<clang::ImplicitValueInitExpr, clang::CXXNullPtrLiteralExpr>(expression)) {
        return constant(layout_.width(type), 0);
    }
    if (const auto* position = dyn_cast<clang::SourceLocExpr>(expression);
        position != nullptr && !position->isIntType()) {
        const auto* text =
            position->EvaluateInContext(context_, nullptr).getLValueBase().get<const Expr*>();
        return place(text).location;
    }
    const std::optional<Value> number = layout_.number(expression);
    return number ? *number : size_or_offset(expression);
}

Value FunctionLowering::make_complex(const Expr* real, const Expr* imaginary) {
    const Value low = scalar(real);
    const Value high = builder_.resize(scalar(imaginary), 2 * low.width);
    return builder_.binary(PLAIT_OR, builder_.binary(PLAIT_SHL, high, low.width),
                           builder_.resize(low, high.width));
}

/// Those that are not constant.
Value FunctionLowering::size_or_offset(const Expr* expression) {
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expression);
        size != nullptr && size->getKind() == clang::UETT_SizeOf) {
        if (size->isArgumentType()) {
            capture_sizes(size->getArgumentType());
        } else {
            discard(size->getArgumentExpr());
        }
        return size_of(size->getTypeOfArgument());
    }
    const auto* path = dyn_cast<clang::OffsetOfExpr>(expression);
    if (path == nullptr) {
        return refuse_construct(expression);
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
            offset = builder_.binary(
                PLAIT_ADD, offset,
                scaled({scalar(index), index->getType()}, context_.getPointerType(type)));
        }
    }
    return offset;
}

void FunctionLowering::discard(const Expr* expression) {
    expression = unwrapped(expression);
    const QualType type = expression->getType();
    const auto* conversion = dyn_cast<clang::CastExpr>(expression);
    const auto* operation = dyn_cast<clang::BinaryOperator>(expression);
    if (conversion != nullptr && conversion->getCastKind() == clang::CK_LValueToRValue &&
        !(is_aggregate(type) && type->isAtomicType())) {
        read_in_vain(place(conversion->getSubExpr()));
    } else if (conversion != nullptr && (conversion->getCastKind() == clang::CK_AtomicToNonAtomic ||
                                         conversion->getCastKind() == clang::CK_ToVoid)) {
        discard(conversion->getSubExpr());
    } else if (operation != nullptr && operation->isCommaOp()) {
        discard(operation->getLHS());
        discard(operation->getRHS());
    } else if (expression->isGLValue() || type->isFunctionType()) {
        place(expression);
    } else if (!is_aggregate(type)) {
        scalar(expression);
    } else if (operation != nullptr && operation->getOpcode() == clang::BO_Assign) {
        assign_aggregate(operation);
    } else {
        aggregate(expression);
    }
}

Value FunctionLowering::truth(Operand operand) {
    if (is_complex(operand.type)) {
        return apply("a0 != 0", false, {operand}, one_bit);
    }
    // Without its sign, only a zero has no bit set.
    return builder_.is_nonzero(is_floating(operand.type)
                                   ? builder_.resize(operand.value, operand.value.width - 1)
                                   : operand.value);
}

void FunctionLowering::condition(const Expr* expression, BlockId if_true, BlockId if_false) {
    expression = unwrapped(expression);
    if (const auto* negation = dyn_cast<clang::UnaryOperator>(expression);
        negation != nullptr && negation->getOpcode() == clang::UO_LNot) {
        condition(negation->getSubExpr(), if_false, if_true);
    } else if (const auto* both = dyn_cast<clang::BinaryOperator>(expression);
               both != nullptr && both->isLogicalOp()) {
        const BlockId second = builder_.new_block();
        const bool is_and = both->getOpcode() == clang::BO_LAnd;
        condition(both->getLHS(), is_and ? second : if_true, is_and ? if_false : second);
        builder_.enter(second);
        condition(both->getRHS(), if_true, if_false);
    } else {
        const Value holds = truth({scalar(expression), expression->getType()});
        move_to(expression->getExprLoc(), SiteKind::branch, spelling(expression, context_));
        builder_.branch(holds, if_true, if_false);
    }
}

void FunctionLowering::conditional(const clang::AbstractConditionalOperator* expression,
                                   const std::function<void(const Expr*)>& take_arm) {
    if (const auto* shared = dyn_cast<clang::BinaryConditionalOperator>(expression)) {
        opaque_values_[shared->getOpaqueValue()] = scalar(shared->getCommon());
    }
    const BlockId if_true = builder_.new_block();
    const BlockId if_false = builder_.new_block();
    const BlockId after = builder_.new_block();
    condition(expression->getCond(), if_true, if_false);
    builder_.enter(if_true);
    take_arm(expression->getTrueExpr());
    builder_.jump(after);
    builder_.enter(if_false);
    take_arm(expression->getFalseExpr());
    builder_.fall_into(after);
}

Value FunctionLowering::joined(
    const Expr* expression,
    const std::function<void(const std::function<void(const Expr*)>&)>& lower) {
    if (expression->getType()->isVoidType()) {
        lower([&](const Expr* result) { discard(result); });
        return word(0);
    }
    const Value variable = builder_.variable(layout_.width(expression->getType()));
    lower([&](const Expr* result) { builder_.assign(variable, scalar(result)); });
    return builder_.read(variable);
}

Value FunctionLowering::cast(const clang::CastExpr* expression) {
    const Expr* operand = expression->getSubExpr();
    if (const auto* written = dyn_cast<clang::ExplicitCastExpr>(expression)) {
        capture_sizes(written->getTypeAsWritten());
    }
    switch (expression->getCastKind()) {
        case clang::CK_ToVoid: discard(operand); return word(0);
        case clang::CK_LValueToRValue:
            if (expression->getType()->isVoidType()) {
                place(operand);
                return word(0);
            }
            return scalar(operand);
        case clang::CK_ArrayToPointerDecay:
        case clang::CK_FunctionToPointerDecay:
        case clang::CK_BuiltinFnToFnPtr: return address_of(place(operand));
        default: return convert({scalar(operand), operand->getType()}, expression->getType());
    }
}

Value FunctionLowering::apply(const std::string& text, bool is_symbol,
                              const std::vector<Operand>& operands, const NativeType& result) {
    PureFunction pure{result, {}, text, is_symbol};
    std::vector<Value> arguments;
    for (const auto& [value, type] : operands) {
        pure.parameters.push_back(layout_.native_type(type));
        arguments.push_back(builder_.resize(value, pure.parameters.back().width, is_signed(type)));
    }
    return builder_.apply(pure, std::move(arguments));
}

Value FunctionLowering::convert(Operand operand, QualType type) {
    const unsigned width = layout_.width(type);
    if (plain(operand.type) == plain(type)) {
        return operand.value;
    }
    if (plain(type)->isBooleanType()) {
        return builder_.resize(truth(operand), width);
    }
    if (is_floating(operand.type) || is_floating(type)) {
        return builder_.resize(apply("a0", false, {operand}, layout_.native_type(type)), width);
    }
    return builder_.resize(operand.value, width, is_signed(operand.type));
}

Value FunctionLowering::unary(const clang::UnaryOperator* expression) {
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
        return apply(op + "(a0)", false, {{scalar(operand), type}},
                     layout_.native_type(expression->getType()));
    }
    switch (expression->getOpcode()) {
        case clang::UO_AddrOf:
            addressed_ = expression != followed_ ? unwrapped(operand) : nullptr;
            return address_of(place(operand));
        case clang::UO_Deref:  // of a pointer to void
        case clang::UO_Plus: return scalar(operand);
        case clang::UO_Minus:
            return is_floating(type)
                       ? builder_.binary(PLAIT_XOR, scalar(operand), Bits{1} << (width - 1))
                       : builder_.binary(PLAIT_SUB, constant(width, 0), scalar(operand));
        case clang::UO_Not: return builder_.invert(scalar(operand));
        case clang::UO_LNot:
            return builder_.resize(builder_.invert(truth({scalar(operand), type})), width);
        default: return refuse_construct(expression);
    }
}

Value FunctionLowering::binary(const clang::BinaryOperator* expression) {
    const Expr* left = expression->getLHS();
    const Expr* right = expression->getRHS();
    if (expression->isLogicalOp()) {
        return logical(expression);
    }
    if (expression->isCommaOp()) {
        discard(left);
        if (expression->getType()->isVoidType()) {
            discard(right);
            return word(0);
        }
        return scalar(right);
    }
    if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(expression)) {
        return modify(left,
                      clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()),
                      {scalar(right), right->getType()}, compound->getComputationLHSType(), false);
    }
    if (expression->isAssignmentOp()) {
        const Value value = scalar(right);
        return store(place(left), value);
    }
    const Operand first{scalar(left), left->getType()};
    const Operand second{scalar(right), right->getType()};
    move_to(expression->getOperatorLoc());
    return builder_.resize(arithmetic(expression->getOpcode(), first, second),
                           layout_.width(expression->getType()));
}

Value FunctionLowering::logical(const clang::BinaryOperator* expression) {
    const bool is_and = expression->getOpcode() == clang::BO_LAnd;
    const Value result = builder_.variable(1);
    const BlockId second = builder_.new_block();
    const BlockId after = builder_.new_block();
    builder_.assign(result, constant(1, is_and ? 0 : 1));
    condition(expression->getLHS(), is_and ? second : after, is_and ? after : second);
    builder_.enter(second);
    builder_.assign(result, truth({scalar(expression->getRHS()), expression->getRHS()->getType()}));
    builder_.fall_into(after);
    return builder_.resize(builder_.read(result), layout_.width(expression->getType()));
}

/// A comparison gives one bit.
Value FunctionLowering::arithmetic(clang::BinaryOperatorKind op, Operand left, Operand right) {
    const bool compares = clang::BinaryOperator::isComparisonOp(op);
    if (!compares && (is_pointer(left.type) || is_pointer(right.type))) {
        return pointer_arithmetic(op, left, right);
    }
    // A real operand stays real beside a complex one.
    if (!clang::BinaryOperator::isShiftOp(op) &&
        !(is_floating(right.type) && is_complex(left.type) != is_complex(right.type))) {
        right = {convert(right, left.type), left.type};
    }
    if (is_floating(left.type)) {
        return apply(
            "a0 " + clang::BinaryOperator::getOpcodeStr(op).str() + " a1", false, {left, right},
            compares ? one_bit
                     : layout_.native_type(is_complex(right.type) ? right.type : left.type));
    }
    if (op == clang::BO_GT || op == clang::BO_GE) {
        std::swap(left, right);
    }
    if (op == clang::BO_NE && right.value.is(0)) {
        return truth(left);
    }
    return builder_.checked_binary(integer_operator(op, is_signed(left.type)), left.value,
                                   right.value);
}

Value FunctionLowering::scaled(Operand index, QualType pointer) {
    const Value count = builder_.resize(index.value, address_width, is_signed(index.type));
    return builder_.binary(PLAIT_MUL, count, size_of(plain(pointer)->getPointeeType()));
}

Value FunctionLowering::pointer_arithmetic(clang::BinaryOperatorKind op, Operand left,
                                           Operand right) {
    if (!is_pointer(left.type)) {
        std::swap(left, right);
    }
    if (!is_pointer(right.type)) {
        return builder_.binary(integer_operator(op, false), left.value, scaled(right, left.type));
    }
    const Value bytes = builder_.binary(PLAIT_SUB, left.value, right.value);
    const Value size = size_of(plain(left.type)->getPointeeType());
    if (const auto fixed = static_cast<std::uint64_t>(size.bits);
        size.is_constant() && llvm::isPowerOf2_64(fixed)) {
        return builder_.binary(PLAIT_ASHR, bytes, llvm::Log2_64(fixed));
    }
    return builder_.checked_binary(PLAIT_SDIV, bytes, size);
}

Value FunctionLowering::modify(const Expr* lvalue, clang::BinaryOperatorKind op, Operand right,
                               QualType computation, bool gives_old) {
    const Place target = place(lvalue);
    if (!is_scalar(computation) || !is_scalar(right.type)) {
        return refuse_construct(lvalue);
    }
    const unsigned width = layout_.width(target.type);
    const auto change = [&](Value old) {
        const Value left = convert({builder_.resize(old, width), target.type}, computation);
        const QualType result = is_complex(right.type) ? right.type : computation;
        return convert({arithmetic(op, {left, computation}, right), result}, target.type);
    };
    if (!target.type->isAtomicType() || target.is_register()) {
        const Value old = load(target);
        const Value stored = store(target, change(old));
        return gives_old ? old : stored;
    }
    const std::optional<plait_update> update = atomic_update(op);
    Value old;
    move_to(target);
    if (update && !is_floating(computation) && !plain(target.type)->isBooleanType()) {
        const Value operand =
            is_pointer(target.type) ? scaled(right, target.type) : convert(right, target.type);
        old = builder_.update(*update, target.location, operand, PLAIT_SEQ_CST);
    } else {
        old = builder_.update_by_retrying(target.location, width, PLAIT_SEQ_CST, change);
    }
    return gives_old ? old : change(old);
}

}  // namespace plait::frontend
