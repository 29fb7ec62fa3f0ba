#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"

namespace plait::frontend::cxx {
namespace {

bool only_computes(const llvm::Instruction& instruction) {
    return !instruction.mayReadOrWriteMemory() && !instruction.isTerminator() &&
           !instruction.isEHPad() && !llvm::isa<llvm::CallBase>(instruction);
}

bool is_satisfied(const llvm::Instruction& instruction) {
    const Marker marker = marker_of(&instruction);
    if (marker != Marker::require && marker != Marker::unset) {
        return false;
    }
    const auto* holds = llvm::dyn_cast<llvm::ConstantInt>(
        instruction.getOperand(marker == Marker::require ? 0 : 2));
    return holds != nullptr && holds->isOne();
}

bool fold_instructions(llvm::BasicBlock& block, const llvm::SimplifyQuery& query) {
    bool changed = false;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
        // Only a load from a constant is ever simplified.
        llvm::Value* simpler = only_computes(instruction) || llvm::isa<llvm::LoadInst>(instruction)
                                   ? llvm::simplifyInstruction(&instruction, query)
                                   : nullptr;
        if (simpler != nullptr && llvm::isa<llvm::UndefValue>(simpler) &&
            llvm::isa<llvm::LoadInst>(instruction)) {
            continue;
        }
        if (simpler != nullptr) {
            instruction.replaceAllUsesWith(simpler);
        }
        if (simpler != nullptr || is_satisfied(instruction)) {
            instruction.eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

void drop_dead_arithmetic(llvm::Function& function) {
    for (llvm::BasicBlock& block : llvm::reverse(function)) {
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
            if (instruction.use_empty() && only_computes(instruction)) {
                instruction.eraseFromParent();
            }
        }
    }
}

}  // namespace

void tidy(llvm::Function& function) {
    const llvm::SimplifyQuery query(function.getParent()->getDataLayout());
    for (bool changed = true; changed;) {
        changed = llvm::EliminateUnreachableBlocks(function);
        for (llvm::BasicBlock& block : function) {
            changed |= fold_instructions(block, query);
            const llvm::Instruction* end = block.getTerminator();
            if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(end) &&
                llvm::isa<llvm::ConstantInt>(end->getOperand(0))) {
                changed |= llvm::ConstantFoldTerminator(&block);
            }
        }
    }
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
        llvm::MergeBlockIntoPredecessor(&block);
    }
    drop_dead_arithmetic(function);
}

}  // namespace plait::frontend::cxx
