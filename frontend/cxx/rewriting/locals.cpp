// An `alloca` has one address for the whole call. A marker at the start of its lifetime makes a new
// object each time, so that a pointer from an earlier iteration stays a pointer to a dead one.
#include <llvm/IR/Dominators.h>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"

namespace plait::frontend::cxx {
namespace {

class LocalMarking {
public:
    LocalMarking(llvm::Function& function, bool outlives_call)
        : function_(function), outlives_call_(outlives_call), dominators_(function) {}

    void run() {
        std::vector<llvm::AllocaInst*> slots;
        for (llvm::Instruction& instruction : llvm::instructions(function_)) {
            if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
                slots.push_back(slot);
            } else if (llvm::isa<llvm::ReturnInst, llvm::ResumeInst>(instruction)) {
                exits_.push_back(&instruction);
            }
            for (llvm::DbgVariableRecord& record :
                 llvm::filterDbgVars(instruction.getDbgRecordRange())) {
                if (record.isDbgDeclare() && record.getExpression()->getNumElements() == 0) {
                    declarations_[record.getAddress()] = {record.getVariable(),
                                                          record.getDebugLoc()};
                }
            }
            instruction.dropDbgRecords();
        }
        for (llvm::AllocaInst* slot : slots) {
            replace(*slot);
        }
    }

private:
    /// Null if Clang has marked none, and the function's entry will have to do.
    llvm::Instruction* start_of(llvm::AllocaInst& slot) const {
        const auto starts = [](const llvm::User* user) {
            const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(user);
            return intrinsic != nullptr &&
                   intrinsic->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
        };
        if (llvm::count_if(slot.users(), starts) != 1) {
            return nullptr;
        }
        // A temporary in one arm of `?:` is destroyed after both, so it begins before both.
        auto* start = llvm::cast<llvm::Instruction>(*llvm::find_if(slot.users(), starts));
        for (const llvm::Use& use : slot.uses()) {
            auto* user = llvm::cast<llvm::Instruction>(use.getUser());
            if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) {
                user = phi->getIncomingBlock(use)->getTerminator();
            }
            start = dominators_.findNearestCommonDominator(start, user);
        }
        return start;
    }

    llvm::Value* size_of_slot(llvm::IRBuilderBase& builder, llvm::AllocaInst& slot) const {
        const llvm::DataLayout& layout = function_.getParent()->getDataLayout();
        return builder.CreateMul(
            builder.CreateZExtOrTrunc(slot.getArraySize(), builder.getInt64Ty()),
            builder.getInt64(layout.getTypeAllocSize(slot.getAllocatedType())));
    }

    /// The blocks of `alloca()` outlast their scope, so they are on a list, as in C.
    void replace_by_block(llvm::AllocaInst& slot) {
        llvm::Module& module = *function_.getParent();
        llvm::IRBuilder<> builder(&function_.getEntryBlock().front());
        llvm::PointerType* pointer = builder.getPtrTy();
        if (blocks_ == nullptr) {
            blocks_ = add_local(builder, builder.getInt64(8), 8, pointer, nullptr);
            builder.CreateStore(llvm::ConstantPointerNull::get(pointer), blocks_);
            for (llvm::Instruction* exit : exits_) {
                builder.SetInsertPoint(exit);
                builder.CreateCall(module.getOrInsertFunction("__plait_alloca_release",
                                                              builder.getVoidTy(), pointer),
                                   blocks_);
            }
        }
        builder.SetInsertPoint(&slot);
        slot.replaceAllUsesWith(builder.CreateCall(
            module.getOrInsertFunction("__plait_alloca", pointer, pointer, builder.getInt64Ty()),
            {blocks_, size_of_slot(builder, slot)}));
    }

    void replace_by_local(llvm::AllocaInst& slot) {
        const auto [variable, declared_at] = declarations_.lookup(&slot);
        llvm::Instruction* start = start_of(slot);
        llvm::IRBuilder<> builder(start != nullptr ? start : &slot);
        if (declared_at) {
            builder.SetCurrentDebugLocation(declared_at);
        }
        llvm::CallInst* local =
            add_local(builder, size_of_slot(builder, slot), slot.getAlign().value(),
                      slot.getAllocatedType(), variable);
        const bool ends = !outlives_call_ || variable == nullptr ||
                          !llvm::isa<llvm::DISubprogram>(variable->getScope());
        for (llvm::User* user : llvm::make_early_inc_range(slot.users())) {
            auto* marker = llvm::dyn_cast<llvm::IntrinsicInst>(user);
            if (marker == nullptr || !marker->isLifetimeStartOrEnd()) {
                continue;
            }
            if (ends && start != nullptr &&
                marker->getIntrinsicID() == llvm::Intrinsic::lifetime_end) {
                builder.SetInsertPoint(marker);
                add_end(builder, local);
            }
            marker->eraseFromParent();
        }
        for (llvm::Instruction* exit : exits_) {
            if (start == nullptr && !outlives_call_ && slot.isStaticAlloca()) {
                builder.SetInsertPoint(exit);
                add_end(builder, local);
            }
        }
        slot.replaceAllUsesWith(local);
    }

    void replace(llvm::AllocaInst& slot) {
        // Clang names all but the blocks of `alloca()`.
        if (slot.isArrayAllocation() && !slot.getName().starts_with("vla")) {
            replace_by_block(slot);
        } else {
            replace_by_local(slot);
        }
        slot.eraseFromParent();
    }

    llvm::Function& function_;
    bool outlives_call_;
    llvm::DominatorTree dominators_;
    std::vector<llvm::Instruction*> exits_;
    llvm::DenseMap<const llvm::Value*, std::pair<llvm::DILocalVariable*, llvm::DebugLoc>>
        declarations_;
    llvm::Value* blocks_ = nullptr;
};

}  // namespace

void mark_locals(llvm::Function& function, bool outlives_call) {
    LocalMarking(function, outlives_call).run();
}

}  // namespace plait::frontend::cxx
