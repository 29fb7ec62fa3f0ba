#include "frontend/ir/folding.hpp"

namespace plait::frontend {
namespace {

__extension__ using SignedBits = __int128;

SignedBits as_signed(const Value& value) {
    const unsigned spare = widest - value.width;
    return static_cast<SignedBits>(value.bits << spare) >> spare;
}

/// Bad operands give zero: a branch keeps every run away from them.
Bits evaluate(plait_operator op, const Value& left, const Value& right) {
    const Bits a = left.bits;
    const Bits b = right.bits;
    const SignedBits signed_a = as_signed(left);
    const SignedBits signed_b = as_signed(right);
    switch (op) {
        case PLAIT_ADD: return a + b;
        case PLAIT_SUB: return a - b;
        case PLAIT_MUL: return a * b;
        case PLAIT_UDIV: return b == 0 ? 0 : a / b;
        case PLAIT_UREM: return b == 0 ? 0 : a % b;
        case PLAIT_SDIV:
            if (signed_b == -1) {
                return -a;
            }
            return b == 0 ? 0 : signed_a / signed_b;
        case PLAIT_SREM: return b == 0 || signed_b == -1 ? 0 : signed_a % signed_b;
        case PLAIT_AND: return a & b;
        case PLAIT_OR: return a | b;
        case PLAIT_XOR: return a ^ b;
        case PLAIT_SHL: return b < left.width ? a << b : 0;
        case PLAIT_LSHR: return b < left.width ? a >> b : 0;
        case PLAIT_ASHR: return b < left.width ? signed_a >> b : 0;
        case PLAIT_EQ: return static_cast<Bits>(a == b);
        case PLAIT_NE: return static_cast<Bits>(a != b);
        case PLAIT_ULT: return static_cast<Bits>(a < b);
        case PLAIT_ULE: return static_cast<Bits>(a <= b);
        case PLAIT_SLT: return static_cast<Bits>(signed_a < signed_b);
        case PLAIT_SLE: return static_cast<Bits>(signed_a <= signed_b);
    }
    return 0;
}

std::optional<Value> fold_constant_right(plait_operator op, Value left, const Value& right) {
    if (op == PLAIT_ADD && left.kind == Value::Kind::global) {
        left.bits = (left.bits + right.bits) & low_bits(address_width);
        return left;
    }
    bool is_neutral = false;
    switch (op) {
        case PLAIT_ADD:
        case PLAIT_SUB:
        case PLAIT_OR:
        case PLAIT_XOR:
        case PLAIT_SHL:
        case PLAIT_LSHR:
        case PLAIT_ASHR: is_neutral = right.is(0); break;
        case PLAIT_MUL:
        case PLAIT_AND:
            if (right.is(0)) {
                return right;
            }
            is_neutral = right.is(op == PLAIT_MUL ? 1 : low_bits(right.width));
            break;
        case PLAIT_NE: is_neutral = left.width == 1 && right.is(0); break;
        default: break;
    }
    return is_neutral ? std::optional(left) : std::nullopt;
}

std::optional<Value> fold_binary(plait_operator op, const Value& left, const Value& right,
                                 unsigned width) {
    if (right.is_constant()) {
        return left.is_constant() ? constant(width, evaluate(op, left, right))
                                  : fold_constant_right(op, left, right);
    }
    const bool commutes = op == PLAIT_ADD || op == PLAIT_MUL || op == PLAIT_AND || op == PLAIT_OR;
    return left.is_constant() && commutes ? fold_constant_right(op, right, left) : std::nullopt;
}

}  // namespace

std::optional<Value> fold(const Instruction& instruction, unsigned width) {
    const std::vector<Value>& operands = instruction.operands;
    switch (instruction.op) {
        case Op::copy: return operands[0];
        case Op::binary:
            return fold_binary(static_cast<plait_operator>(instruction.code), operands[0],
                               operands[1], width);
        case Op::zero_resize:
        case Op::sign_resize:
            if (operands[0].width == width) {
                return operands[0];
            }
            if (operands[0].is_constant()) {
                return constant(width, instruction.op == Op::sign_resize ? as_signed(operands[0])
                                                                         : operands[0].bits);
            }
            return std::nullopt;
        default: return std::nullopt;
    }
}

}  // namespace plait::frontend
