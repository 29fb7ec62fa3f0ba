#include <array>

#include "frontend/cxx/function/instructions.hpp"

namespace plait::frontend::cxx {
namespace {

using Code = llvm::Instruction;

Value compare_integers(Frame& frame, const llvm::ICmpInst& comparison) {
    using Test = llvm::CmpInst;
    Value left = frame.operand(comparison, 0);
    Value right = frame.operand(comparison, 1);
    Test::Predicate test = comparison.getPredicate();
    if (llvm::ICmpInst::isGT(test) || llvm::ICmpInst::isGE(test)) {
        std::swap(left, right);
        test = Test::getSwappedPredicate(test);
    }
    Builder& builder = frame.builder();
    switch (test) {
        case Test::ICMP_EQ: return builder.binary(PLAIT_EQ, left, right);
        case Test::ICMP_ULT: return builder.binary(PLAIT_ULT, left, right);
        case Test::ICMP_ULE: return builder.binary(PLAIT_ULE, left, right);
        case Test::ICMP_SLT: return builder.binary(PLAIT_SLT, left, right);
        case Test::ICMP_SLE: return builder.binary(PLAIT_SLE, left, right);
        default:
            return right.is(0) ? builder.is_nonzero(left) : builder.binary(PLAIT_NE, left, right);
    }
}

Value compute_natively(Frame& frame, Code& instruction, NativeType result, std::string text,
                       bool is_signed = true) {
    return frame.builder().resize(
        apply_natively(frame, {std::move(result), {}, std::move(text)},
                       llvm::to_vector(instruction.operand_values()), is_signed),
        width_of(instruction.getType()));
}

Value compare_reals(Frame& frame, llvm::FCmpInst& comparison) {
    // In the order of the predicates. The eight that follow are their opposites, backwards.
    constexpr std::array tests{"0",
                               "a0 == a1",
                               "a0 > a1",
                               "a0 >= a1",
                               "a0 < a1",
                               "a0 <= a1",
                               "a0 < a1 || a0 > a1",
                               "a0 == a0 && a1 == a1"};
    const unsigned test = comparison.getPredicate();
    return compute_natively(frame, comparison, {"_Bool", 1},
                            test < tests.size()
                                ? tests.at(test)
                                : std::string("!(") + tests.at(2 * tests.size() - 1 - test) + ")");
}

Value compute_scalar(Frame& frame, Code& instruction) {
    Builder& builder = frame.builder();
    llvm::Type* type = instruction.getType();
    const auto real = [&](const char* text, bool is_signed = true) {
        return compute_natively(frame, instruction, native_type(type, is_signed), text, is_signed);
    };
    const unsigned code = instruction.getOpcode();
    const bool has_vector =
        type->isVectorTy() || instruction.getOperand(0)->getType()->isVectorTy();
    if (has_vector && code != Code::BitCast && code != Code::Freeze) {
        throw NotModelled("arithmetic on vectors is not modelled; use arrays and loops");
    }
    switch (code) {
        case Code::ICmp: return compare_integers(frame, llvm::cast<llvm::ICmpInst>(instruction));
        case Code::FCmp: return compare_reals(frame, llvm::cast<llvm::FCmpInst>(instruction));
        case Code::FAdd: return real("a0 + a1");
        case Code::FSub: return real("a0 - a1");
        case Code::FMul: return real("a0 * a1");
        case Code::FDiv: return real("a0 / a1");
        case Code::FNeg:
            return builder.binary(PLAIT_XOR, frame.operand(instruction, 0),
                                  Bits{1} << (width_of(type) - 1));
        case Code::FPExt:
        case Code::FPTrunc:
        case Code::FPToSI:
        case Code::SIToFP: return real("a0");
        case Code::FPToUI:
        case Code::UIToFP: return real("a0", false);
        default: break;
    }
    if (instruction.isCast() || code == Code::Freeze) {
        return builder.resize(frame.operand(instruction, 0), width_of(type), code == Code::SExt);
    }
    const plait_operator op = integer_operator(code);
    return builder.binary(op, frame.operand(instruction, 0), frame.operand(instruction, 1));
}

/// A branch, as for C's `?:`, keeps each value a constant on its way.
void lower_select(Frame& frame, llvm::SelectInst& select) {
    Builder& builder = frame.builder();
    const Value if_set = frame.packed(select.getTrueValue());
    const Value if_clear = frame.packed(select.getFalseValue());
    const Value result = builder.variable(if_set.width);
    builder.choose(
        frame.value(select.getCondition()), [&] { builder.assign(result, if_set); },
        [&] { builder.assign(result, if_clear); });
    frame.define_packed(select, builder.read(result));
}

}  // namespace

plait_operator integer_operator(unsigned opcode) {
    switch (opcode) {
        case Code::Add: return PLAIT_ADD;
        case Code::Sub: return PLAIT_SUB;
        case Code::Mul: return PLAIT_MUL;
        case Code::UDiv: return PLAIT_UDIV;
        case Code::SDiv: return PLAIT_SDIV;
        case Code::URem: return PLAIT_UREM;
        case Code::SRem: return PLAIT_SREM;
        case Code::And: return PLAIT_AND;
        case Code::Or: return PLAIT_OR;
        case Code::Xor: return PLAIT_XOR;
        case Code::Shl: return PLAIT_SHL;
        case Code::LShr: return PLAIT_LSHR;
        case Code::AShr: return PLAIT_ASHR;
        default:
            throw NotModelled(std::string("the operation `") + Code::getOpcodeName(opcode) +
                              "` is not modelled; write it in standard C++");
    }
}

Value blend(Builder& builder, Value condition, Value first, Value second) {
    const Value mask = builder.resize(condition, first.width, true);
    return builder.binary(
        PLAIT_XOR, second,
        builder.binary(PLAIT_AND, builder.binary(PLAIT_XOR, first, second), mask));
}

Value apply_natively(Frame& frame, PureFunction pure, llvm::ArrayRef<llvm::Value*> arguments,
                     bool is_signed) {
    std::vector<Value> values;
    for (llvm::Value* argument : arguments) {
        pure.parameters.push_back(native_type(argument->getType(), is_signed));
        values.push_back(
            frame.builder().resize(frame.value(argument), pure.parameters.back().width, is_signed));
    }
    return frame.builder().apply(pure, std::move(values));
}

void lower_computation(Frame& frame, llvm::Instruction& instruction) {
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        select != nullptr && !select->getCondition()->getType()->isVectorTy()) {
        lower_select(frame, *select);
    } else if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
        width_of(part->getType());
        frame.define(*part, frame.parts(part->getOperand(0))[part->getIndices().front()]);
    } else if (const auto* whole = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
        Parts parts = frame.parts(whole->getOperand(0));
        parts[whole->getIndices().front()] = frame.operand(*whole, 1);
        frame.define(*whole, std::move(parts));
    } else {
        frame.define(instruction, compute_scalar(frame, instruction));
    }
}

}  // namespace plait::frontend::cxx
