#include "frontend/c/function/arithmetic.hpp"

#include "frontend/common/bit_builtins.hpp"

namespace plait::frontend {

using clang::QualType;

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

bool sanitizes_overflow(const clang::FunctionDecl* function) {
    constexpr clang::SanitizerMask check = clang::SanitizerKind::SignedIntegerOverflow;
    return function->getASTContext().getLangOpts().Sanitize.has(check) &&
           llvm::none_of(function->specific_attrs<clang::NoSanitizeAttr>(),
                         [&](const clang::NoSanitizeAttr* exemption) {
                             return static_cast<bool>(exemption->getMask() & check);
                         });
}

const NativeType one_bit{"_Bool", 1};

}  // namespace

Value Arithmetic::truth(Operand operand) {
    if (is_complex(operand.type)) {
        return apply("a0 != 0", false, {operand}, one_bit);
    }
    // Without its sign, only a zero has no bit set.
    return builder_.is_nonzero(is_floating(operand.type)
                                   ? builder_.resize(operand.value, operand.value.width - 1)
                                   : operand.value);
}

Value Arithmetic::convert(Operand operand, QualType type) {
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

Value Arithmetic::binary(clang::BinaryOperatorKind op, Operand left, Operand right) {
    const bool compares = clang::BinaryOperator::isComparisonOp(op);
    if (!compares && (is_pointer(left.type) || is_pointer(right.type))) {
        return pointer_arithmetic(op, left, right);
    }
    // A real operand stays real beside a complex one.
    if (!clang::BinaryOperator::isShiftOp(op) &&
        !(is_floating(right.type) && is_complex(left.type) != is_complex(right.type))) {
        right = {convert(right, left.type), left.type};
    }
    if (!compares && plain(left.type)->isFloat16Type()) {
        builder_.refuse(
            "compilers compute with _Float16 in more precision, which is not modelled; cast the "
            "operands to float");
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
    if (traps(op, left.type)) {
        const CheckedResult result =
            with_overflow_check(builder_, integer_operator(op, true), {left.value, true},
                                {right.value, true}, left.value.width, true);
        builder_.fail_if(result.overflows, PLAIT_FAIL_CRASH,
                         sanitizes_overflow(function_.declaration())
                             ? "signed overflow under -fsanitize"
                             : "signed overflow under -ftrapv");
        return result.value;
    }
    return builder_.checked_binary(integer_operator(op, is_signed(left.type)), left.value,
                                   right.value);
}

bool Arithmetic::traps(clang::BinaryOperatorKind op, QualType type) const {
    const clang::ASTContext& context = function_.context();
    // `++` and `--` come here without the promotion that keeps a narrow type from overflowing.
    return (context.getLangOpts().getSignedOverflowBehavior() == clang::LangOptions::SOB_Trapping ||
            sanitizes_overflow(function_.declaration())) &&
           (clang::BinaryOperator::isAdditiveOp(op) || op == clang::BO_Mul) && is_signed(type) &&
           layout_.width(type) >= 32;
}

Value Arithmetic::scaled(Operand index, QualType pointer) {
    const Value count = builder_.resize(index.value, address_width, is_signed(index.type));
    return builder_.binary(PLAIT_MUL, count, sizes_.size_of(plain(pointer)->getPointeeType()));
}

Value Arithmetic::make_complex(Value real, Value imaginary) {
    const Value high = builder_.resize(imaginary, 2 * real.width);
    return builder_.binary(PLAIT_OR, builder_.binary(PLAIT_SHL, high, real.width),
                           builder_.resize(real, high.width));
}

Value Arithmetic::apply(const std::string& text, bool is_symbol,
                        const std::vector<Operand>& operands, const NativeType& result,
                        bool may_fault) {
    PureFunction pure{result, {}, text, is_symbol, may_fault};
    std::vector<Value> arguments;
    for (const auto& [value, type] : operands) {
        pure.parameters.push_back(layout_.native_type(type));
        arguments.push_back(builder_.resize(value, pure.parameters.back().width, is_signed(type)));
    }
    return builder_.apply(pure, std::move(arguments));
}

Value Arithmetic::pointer_arithmetic(clang::BinaryOperatorKind op, Operand left, Operand right) {
    if (!is_pointer(left.type)) {
        std::swap(left, right);
    }
    if (!is_pointer(right.type)) {
        return builder_.binary(integer_operator(op, false), left.value, scaled(right, left.type));
    }
    const Value bytes = builder_.binary(PLAIT_SUB, left.value, right.value);
    const Value size = sizes_.size_of(plain(left.type)->getPointeeType());
    if (const auto fixed = static_cast<std::uint64_t>(size.bits);
        size.is_constant() && llvm::isPowerOf2_64(fixed)) {
        return builder_.binary(PLAIT_ASHR, bytes, llvm::Log2_64(fixed));
    }
    return builder_.checked_binary(PLAIT_SDIV, bytes, size);
}

}  // namespace plait::frontend
