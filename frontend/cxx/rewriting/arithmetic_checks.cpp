#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"

namespace plait::frontend::cxx {
namespace {

void check_operands(llvm::BinaryOperator& operation) {
    llvm::IRBuilder<> builder(&operation);
    llvm::Value* left = operation.getOperand(0);
    llvm::Value* right = operation.getOperand(1);
    const unsigned width = left->getType()->getIntegerBitWidth();
    if (operation.isShift()) {
        // Clang cuts the count down to the width of the other operand.
        if (const auto* cut = llvm::dyn_cast<llvm::TruncInst>(right);
            cut != nullptr && cut->getName().starts_with("sh_prom")) {
            right = cut->getOperand(0);
        }
        add_requirement(
            builder, builder.CreateICmpULT(right, llvm::ConstantInt::get(right->getType(), width)),
            PLAIT_FAIL_CRASH, "shift count is negative or not below " + std::to_string(width));
        return;
    }
    add_requirement(builder, builder.CreateIsNotNull(right), PLAIT_FAIL_CRASH, "division by zero");
    if (operation.getOpcode() == llvm::Instruction::SDiv ||
        operation.getOpcode() == llvm::Instruction::SRem) {
        add_requirement(
            builder,
            builder.CreateOr(
                builder.CreateICmpNE(left, builder.getInt(llvm::APInt::getSignedMinValue(width))),
                builder.CreateICmpNE(right, builder.getInt(llvm::APInt::getAllOnes(width)))),
            PLAIT_FAIL_CRASH, "division overflows: the least value of its type is divided by -1");
    }
}

/// The difference of two pointers, which the solver should not have to divide.
bool shift_instead(llvm::BinaryOperator& division) {
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
    if (division.getOpcode() != llvm::Instruction::SDiv || !division.isExact() || size == nullptr ||
        !size->getValue().isPowerOf2()) {
        return false;
    }
    division.replaceAllUsesWith(llvm::IRBuilder<>(&division).CreateAShr(
        division.getOperand(0), size->getValue().logBase2()));
    return true;
}

bool is_undefined_number(const llvm::Value* operand) {
    return llvm::isa<llvm::PoisonValue>(operand) && operand->getType()->isIntegerTy();
}

}  // namespace

void check_arithmetic(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction);
        if (operation != nullptr && operation->getType()->isIntegerTy() &&
            (operation->isShift() || operation->isIntDivRem()) && !shift_instead(*operation)) {
            check_operands(*operation);
        }
        // Clang has worked out an operation on constants.
        if (!llvm::isa<llvm::PHINode>(instruction) &&
            llvm::any_of(instruction.operand_values(), is_undefined_number)) {
            llvm::IRBuilder<> builder(&instruction);
            add_requirement(builder, builder.getFalse(), PLAIT_FAIL_CRASH,
                            "a division, shift or conversion of constants is undefined");
        }
        instruction.dropPoisonGeneratingFlags();
    }
}

}  // namespace plait::frontend::cxx
