#include "frontend/cxx/rewriting/local_uses.hpp"

#include <llvm/ADT/MapVector.h>

#include <map>
#include <set>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/unit.hpp"

namespace plait::frontend::cxx {
namespace {

constexpr std::uint64_t longest_transfer = 48;

std::optional<LocalUses::Access> access_by(llvm::Use& use, std::uint64_t offset,
                                           const llvm::DataLayout& layout) {
    llvm::Type* type = nullptr;
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(user)) {
        const auto* size = llvm::dyn_cast<llvm::ConstantInt>(transfer->getLength());
        const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(transfer);
        if (size == nullptr || size->getZExtValue() > longest_transfer ||
            (fill != nullptr && !llvm::isa<llvm::ConstantInt>(fill->getValue()))) {
            return std::nullopt;
        }
        return LocalUses::Access{&use, offset, size->getZExtValue(), nullptr};
    }
    if (llvm::isa<llvm::LoadInst>(user)) {
        type = user->getType();
    } else if (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1 &&
               !tag_of(*user, Tag::mask)) {
        type = user->getOperand(0)->getType();
    }
    if (type == nullptr || user->isAtomic() || !type->isSingleValueType() ||
        layout.getTypeSizeInBits(type) > widest) {
        return std::nullopt;
    }
    return LocalUses::Access{&use, offset, layout.getTypeStoreSize(type), type};
}

/// Searches backwards from the accesses, which in most cases stays within a few blocks.
bool is_used_after_end(const LocalUses& uses) {
    llvm::SmallDenseMap<const llvm::BasicBlock*, const llvm::Instruction*> ends;
    for (const llvm::Instruction* other : uses.others) {
        if (marker_of(other) == Marker::end) {
            ends[other->getParent()] = other;
        }
    }
    const llvm::BasicBlock* home = uses.local->getParent();
    llvm::SmallVector<const llvm::BasicBlock*> pending;
    for (const LocalUses::Access& access : uses.accesses) {
        const llvm::BasicBlock* block = access.instruction()->getParent();
        if (const llvm::Instruction* end = ends.lookup(block);
            end != nullptr && end->comesBefore(access.instruction())) {
            return true;
        }
        if (block != home) {
            llvm::append_range(pending, llvm::predecessors(block));
        }
    }
    for (llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen; !pending.empty();) {
        const llvm::BasicBlock* block = pending.pop_back_val();
        if (ends.contains(block)) {
            return true;
        }
        if (block != home && seen.insert(block).second) {
            llvm::append_range(pending, llvm::predecessors(block));
        }
    }
    return false;
}

/// Where a transfer is cut, counted from its start, and the type of the piece that starts there.
using Cuts = std::map<std::uint64_t, llvm::Type*>;

void add_cut(Cuts& cuts, const LocalUses::Access& transfer, std::uint64_t offset,
             std::uint64_t size, llvm::Type* type) {
    if (offset >= transfer.offset && offset + size <= transfer.offset + transfer.size) {
        llvm::Type*& known = cuts[offset - transfer.offset];
        known = known == nullptr || type->isPointerTy() ? type : known;
        cuts.try_emplace(offset + size - transfer.offset);
    }
}

void cut_at_members(Cuts& cuts, const LocalUses::Access& transfer, llvm::Type* type,
                    std::uint64_t offset, const llvm::DataLayout& layout) {
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
        for (unsigned i = 0; i < record->getNumElements(); ++i) {
            cut_at_members(cuts, transfer, record->getElementType(i),
                           offset + layout.getStructLayout(record)->getElementOffset(i), layout);
        }
    } else if (type->isSingleValueType()) {
        add_cut(cuts, transfer, offset, layout.getTypeStoreSize(type), type);
    }
}

void expand(llvm::MemIntrinsic& transfer, Cuts cuts) {
    const llvm::DataLayout& layout = transfer.getModule()->getDataLayout();
    const std::uint64_t total = llvm::cast<llvm::ConstantInt>(transfer.getLength())->getZExtValue();
    cuts.try_emplace(0);
    cuts.try_emplace(total);
    llvm::IRBuilder<> builder(&transfer);
    const auto at = [&](llvm::Value* start, std::uint64_t offset) {
        return builder.CreateConstGEP1_64(builder.getInt8Ty(), start, offset);
    };
    std::vector<std::pair<std::uint64_t, llvm::Value*>> pieces;
    for (auto cut = cuts.begin(); cut->first != total; ++cut) {
        auto [offset, type] = *cut;
        std::uint64_t size = std::next(cut)->first - offset;
        if (type == nullptr || layout.getTypeStoreSize(type) != size || type->isIntegerTy()) {
            size = std::min<std::uint64_t>(size, address_width / 8);
            cuts.try_emplace(offset + size);
            type = builder.getIntNTy(8 * size);
        }
        if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&transfer)) {
            const llvm::APInt& byte = llvm::cast<llvm::ConstantInt>(fill->getValue())->getValue();
            pieces.emplace_back(offset, builder.getInt(llvm::APInt::getSplat(8 * size, byte)));
        } else {
            llvm::LoadInst* load = builder.CreateLoad(type, at(transfer.getArgOperand(1), offset));
            set_tag(*load, Tag::mask, 0);
            pieces.emplace_back(offset, load);
        }
    }
    for (const auto& [offset, piece] : pieces) {
        builder.CreateStore(piece, at(transfer.getRawDest(), offset));
    }
    transfer.eraseFromParent();
}

bool holds_one_of(const llvm::Type* type, const llvm::NamedMDNode& records) {
    const auto is_it = [&](const llvm::MDNode* row) {
        return llvm::mdconst::extract<llvm::Constant>(row->getOperand(0))->getType() == type;
    };
    return type->isAggregateType() && (llvm::any_of(records.operands(), is_it) ||
                                       llvm::any_of(type->subtypes(), [&](auto* part) {
                                           return holds_one_of(part, records);
                                       }));
}

/// A variable of the user's, or a temporary or a variable of the library with a record of theirs.
bool may_be_partly_set(const llvm::CallInst& local) {
    const llvm::DILocalVariable* variable = variable_of_local(local);
    const llvm::NamedMDNode* records = local.getModule()->getNamedMetadata(partly_set_metadata);
    return (variable != nullptr && !variable->getName().starts_with("__")) ||
           (records != nullptr && holds_one_of(type_of_local(local), *records));
}

/// A register does not know which of the bits that it got from memory are undefined.
bool loses_definedness(const LocalUses& uses, const std::set<const llvm::Value*>& promoted) {
    if (!may_be_partly_set(*uses.local)) {
        return false;
    }
    return llvm::any_of(uses.accesses, [&](const LocalUses::Access& access) {
        const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(access.instruction());
        if (copy == nullptr || access.use->getOperandNo() != 0) {
            return false;
        }
        const llvm::DataLayout& layout = copy->getModule()->getDataLayout();
        llvm::APInt offset(address_width, 0);
        const llvm::Value* source =
            copy->getRawSource()->stripAndAccumulateConstantOffsets(layout, offset, true);
        const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(source);
        return !promoted.contains(source) && (global == nullptr || !global->isConstant());
    });
}

}  // namespace

std::optional<LocalUses> uses_of_local(llvm::CallInst& local) {
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(local.getArgOperand(0));
    if (size == nullptr) {
        return std::nullopt;
    }
    const llvm::DataLayout& layout = local.getModule()->getDataLayout();
    LocalUses uses{&local};
    llvm::SmallVector<std::pair<llvm::Value*, std::uint64_t>> pending{{&local, 0}};
    while (!pending.empty()) {
        const auto [address, offset] = pending.pop_back_val();
        for (llvm::Use& use : address->uses()) {
            auto* user = llvm::cast<llvm::Instruction>(use.getUser());
            llvm::APInt more(address_width, 0);
            if (auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
                member != nullptr && member->accumulateConstantOffset(layout, more)) {
                pending.emplace_back(member, offset + more.getZExtValue());
                uses.others.push_back(member);
            } else if (marker_of(user) == Marker::end) {
                uses.others.push_back(user);
            } else if (const auto access = access_by(use, offset, layout);
                       access && offset <= size->getZExtValue() &&
                       access->size <= size->getZExtValue() - offset) {
                uses.accesses.push_back(*access);
            } else {
                return std::nullopt;
            }
        }
    }
    return is_used_after_end(uses) ? std::nullopt : std::optional(std::move(uses));
}

void expand_transfers(std::vector<LocalUses>& locals) {
    for (std::set<const llvm::Value*> promoted; promoted.size() != locals.size();) {
        promoted.clear();
        for (const LocalUses& uses : locals) {
            promoted.insert(uses.local);
        }
        std::erase_if(locals,
                      [&](const LocalUses& uses) { return loses_definedness(uses, promoted); });
    }
    llvm::MapVector<llvm::Instruction*, Cuts> transfers;
    for (const LocalUses& uses : locals) {
        const llvm::DataLayout& layout = uses.local->getModule()->getDataLayout();
        for (const LocalUses::Access& transfer : uses.accesses) {
            if (transfer.type != nullptr) {
                continue;
            }
            Cuts& cuts = transfers[transfer.instruction()];
            cut_at_members(cuts, transfer, type_of_local(*uses.local), 0, layout);
            for (const LocalUses::Access& access : uses.accesses) {
                if (access.type != nullptr) {
                    add_cut(cuts, transfer, access.offset, access.size, access.type);
                }
            }
        }
    }
    for (auto& [transfer, cuts] : transfers) {
        expand(*llvm::cast<llvm::MemIntrinsic>(transfer), std::move(cuts));
    }
    for (LocalUses& uses : locals) {
        if (!transfers.empty()) {
            uses = *uses_of_local(*uses.local);
        }
    }
}

}  // namespace plait::frontend::cxx
