// LLVM's own pass for this also speculates loads, and forgets what has not been initialised. Here
// a local is cut into slices at the edges of its accesses. Each slice gets one slot for its value
// and one that says whether it has been set, and LLVM only puts those slots in SSA form.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/local_uses.hpp"
#include "frontend/cxx/rewriting/steps.hpp"

namespace plait::frontend::cxx {
namespace {

/// Only an output of inline assembly may have none.
llvm::Value* has_value(llvm::IRBuilderBase& builder, llvm::Value* value) {
    auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(value);
    auto* call =
        llvm::dyn_cast<llvm::CallBase>(part != nullptr ? part->getAggregateOperand() : value);
    if (call == nullptr || !call->isInlineAsm() || !value->hasOneUse()) {
        return builder.getTrue();
    }
    return add_is_written(builder, call, part != nullptr ? part->getIndices().front() : 0);
}

class Promotion {
public:
    Promotion(llvm::Function& function, bool shows)
        : function_(function), layout_(function.getParent()->getDataLayout()), shows_(shows) {}

    void run(const std::vector<LocalUses>& locals) {
        std::vector<Slices> all;
        all.reserve(locals.size());
        for (const LocalUses& uses : locals) {
            all.push_back(slices_of(uses));
        }
        // The loads come first, since a store may carry on what one says about being set.
        for (const bool loads : {true, false}) {
            for (const auto& [uses, slices] : llvm::zip(locals, all)) {
                for (const LocalUses::Access& access : uses.accesses) {
                    if (access.use->getOperandNo() == 0 && loads) {
                        replace_load(uses, slices, access);
                    } else if (access.use->getOperandNo() == 1 && !loads) {
                        replace_store(uses, slices, access);
                    }
                }
            }
        }
        for (const auto& [store, is_set] : carried_) {
            if (is_set != nullptr) {
                llvm::IRBuilder<> builder(store->getNextNode());
                builder.SetCurrentDebugLocation(store->getDebugLoc());
                add_unset(builder, store->getPointerOperand(),
                          layout_.getTypeStoreSize(store->getValueOperand()->getType()), is_set);
            }
        }
        for (const LocalUses& uses : locals) {
            erase(uses);
        }
        llvm::DominatorTree dominators(function_);
        llvm::PromoteMemToReg(slots_, dominators);
    }

private:
    struct Slice {
        std::uint64_t size = 0;
        llvm::AllocaInst* value = nullptr;
        /// Null if reads are not checked.
        llvm::AllocaInst* is_set = nullptr;
    };
    /// By offset.
    using Slices = std::map<std::uint64_t, Slice>;

    llvm::AllocaInst* add_slot(llvm::Type* type, llvm::Instruction* start) {
        slots_.push_back(llvm::IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type));
        llvm::IRBuilder<>(start).CreateStore(llvm::Constant::getNullValue(type), slots_.back());
        return slots_.back();
    }

    Slices slices_of(const LocalUses& uses) {
        std::map<std::uint64_t, llvm::Type*> cuts;
        for (const LocalUses::Access& access : uses.accesses) {
            llvm::Type*& type = cuts[access.offset];
            type = type == nullptr || access.type->isPointerTy() ? access.type : type;
            cuts.try_emplace(access.offset + access.size);
        }
        // Clang sets its own flags before it reads them, though not on every path of the graph.
        const bool is_checked = variable_of_local(*uses.local) != nullptr ||
                                type_of_local(*uses.local)->isAggregateType();
        llvm::LLVMContext& context = function_.getContext();
        Slices slices;
        for (auto cut = cuts.begin(); cut != cuts.end() && std::next(cut) != cuts.end(); ++cut) {
            auto [offset, type] = *cut;
            const std::uint64_t size = std::next(cut)->first - offset;
            if (8 * size > widest) {
                continue;
            }
            if (type == nullptr || layout_.getTypeStoreSize(type) != size) {
                type = llvm::IntegerType::get(context, 8 * size);
            }
            slices[offset] = {
                size, add_slot(type, uses.local),
                is_checked ? add_slot(llvm::Type::getInt1Ty(context), uses.local) : nullptr};
        }
        return slices;
    }

    llvm::Value* convert(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Type* type) const {
        if (value->getType() == type) {
            return value;
        }
        llvm::Value* number = builder.CreateBitOrPointerCast(
            value, builder.getIntNTy(layout_.getTypeSizeInBits(value->getType())));
        return builder.CreateBitOrPointerCast(
            builder.CreateZExtOrTrunc(number, builder.getIntNTy(layout_.getTypeSizeInBits(type))),
            type);
    }

    static auto covered(const Slices& slices, const LocalUses::Access& access) {
        return llvm::make_range(slices.find(access.offset),
                                slices.lower_bound(access.offset + access.size));
    }

    void replace_load(const LocalUses& uses, const Slices& slices,
                      const LocalUses::Access& access) {
        llvm::Instruction* load = access.instruction();
        llvm::IRBuilder<> builder(load);
        // Padding is never set, so a load that may cover some needs only one slice that is.
        const bool is_partial = tag_of(*load, Tag::mask).has_value();
        llvm::Type* whole = builder.getIntNTy(8 * access.size);
        llvm::Value* value = nullptr;
        llvm::Value* is_set = nullptr;
        for (const auto& [offset, slice] : covered(slices, access)) {
            llvm::Value* part = builder.CreateLoad(slice.value->getAllocatedType(), slice.value);
            value = value == nullptr
                        ? part
                        : builder.CreateOr(convert(builder, value, whole),
                                           builder.CreateShl(convert(builder, part, whole),
                                                             8 * (offset - access.offset)));
            if (slice.is_set != nullptr) {
                llvm::Value* flag = builder.CreateLoad(builder.getInt1Ty(), slice.is_set);
                is_set = is_set == nullptr ? flag
                         : is_partial      ? builder.CreateOr(is_set, flag)
                                           : builder.CreateAnd(is_set, flag);
            }
        }
        if (is_set != nullptr && is_copy(*load)) {
            for (llvm::User* user : load->users()) {
                if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
                    store != nullptr && store->getValueOperand() == load && !store->isAtomic()) {
                    carried_[store] = is_set;
                }
            }
        } else if (is_set != nullptr) {
            const llvm::DILocalVariable* variable = variable_of_local(*uses.local);
            add_requirement(
                builder, is_set, PLAIT_FAIL_UNINITIALIZED,
                (variable != nullptr ? "'" + variable->getName().str() + "'" : "a temporary") +
                    " is read before it is given a value");
        }
        load->replaceAllUsesWith(convert(builder, value, access.type));
    }

    void replace_store(const LocalUses& uses, const Slices& slices,
                       const LocalUses::Access& access) {
        auto* store = llvm::cast<llvm::StoreInst>(access.instruction());
        // After a success the expected value is the one found. With one value on both ways, a retry
        // loop is seen to carry nothing but what it has read.
        llvm::BasicBlock* before = store->getParent()->getSinglePredecessor();
        llvm::IRBuilder<> builder(
            tag_of(*store, Tag::found) && before != nullptr ? before->getTerminator() : store);
        llvm::Value* is_set = carried_.contains(store) ? std::exchange(carried_[store], nullptr)
                              : variable_of_local(*uses.local) != nullptr
                                  ? has_value(builder, store->getValueOperand())
                                  : builder.getTrue();
        for (const auto& [offset, slice] : covered(slices, access)) {
            llvm::Value* part = store->getValueOperand();
            if (offset != access.offset) {
                part =
                    builder.CreateLShr(convert(builder, part, builder.getIntNTy(8 * access.size)),
                                       8 * (offset - access.offset));
            }
            builder.CreateStore(convert(builder, part, slice.value->getAllocatedType()),
                                slice.value);
            if (slice.is_set != nullptr) {
                builder.CreateStore(is_set, slice.is_set);
            }
        }
        llvm::DILocalVariable* variable = variable_of_local(*uses.local);
        if (shows_ && variable != nullptr && uses.local->getDebugLoc() &&
            access.size == layout_.getTypeStoreSize(type_of_local(*uses.local))) {
            builder.GetInsertBlock()->insertDbgRecordBefore(
                llvm::DbgVariableRecord::createDbgVariableRecord(
                    store->getValueOperand(), variable,
                    llvm::DIExpression::get(function_.getContext(), {}), uses.local->getDebugLoc()),
                builder.GetInsertPoint());
        }
    }

    static void erase(const LocalUses& uses) {
        for (const LocalUses::Access& access : uses.accesses) {
            access.instruction()->eraseFromParent();
        }
        for (llvm::Instruction* other : llvm::reverse(uses.others)) {
            other->eraseFromParent();
        }
        uses.local->eraseFromParent();
    }

    llvm::Function& function_;
    const llvm::DataLayout& layout_;
    bool shows_;
    std::vector<llvm::AllocaInst*> slots_;
    /// For a store of a copied value: whether that was set. Null once a slot has taken it.
    llvm::MapVector<llvm::StoreInst*, llvm::Value*> carried_;
};

}  // namespace

bool promote_locals(llvm::Function& function, bool shows) {
    std::vector<LocalUses> locals;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (marker_of(&instruction) != Marker::local) {
            continue;
        }
        if (auto uses = uses_of_local(llvm::cast<llvm::CallInst>(instruction))) {
            locals.push_back(std::move(*uses));
        }
    }
    expand_transfers(locals);
    if (!locals.empty()) {
        Promotion(function, shows).run(locals);
    }
    return !locals.empty();
}

}  // namespace plait::frontend::cxx
