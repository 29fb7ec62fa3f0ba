#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/source/places.hpp"
#include "frontend/cxx/source/types.hpp"

namespace plait::frontend::cxx {
namespace {

bool is_named(const llvm::Value* value, llvm::StringRef prefix) {
    return value->getName().starts_with(prefix);
}

llvm::Instruction* only_user(llvm::Value* value) {
    return value->hasOneUse() ? llvm::cast<llvm::Instruction>(value->user_back()) : nullptr;
}

/// Clang passes and returns small structs as numbers, and marks only other values `noundef`.
bool passes_struct(const llvm::LoadInst& load) {
    if (!load.hasOneUse() || load.isAtomic() || tag_of(load, Tag::mask)) {
        return false;
    }
    const llvm::Use& use = *load.use_begin();
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser())) {
        return call->isArgOperand(&use) && !call->isInlineAsm() &&
               !llvm::isa<llvm::IntrinsicInst>(call) &&
               !call->paramHasAttr(call->getArgOperandNo(&use), llvm::Attribute::NoUndef);
    }
    const llvm::Value* object = load.getPointerOperand()->stripInBoundsConstantOffsets();
    return llvm::isa<llvm::ReturnInst>(use.getUser()) && llvm::isa<llvm::AllocaInst>(object) &&
           !load.getFunction()->hasRetAttribute(llvm::Attribute::NoUndef) &&
           (is_named(object, "retval") || object->getName().contains("coerce"));
}

/// The operands of an atomic operation on a struct are read as numbers, padding included.
void excuse_padding(llvm::Instruction& access, llvm::Value* address, llvm::Type* type) {
    const std::uint64_t size = access.getModule()->getDataLayout().getTypeStoreSize(type);
    const llvm::DIType* object = place_of(address).type;
    if (object == nullptr || size_of(object) != size || 8 * size > widest) {
        return;
    }
    const Bits mask = value_mask(object);
    if (mask == low_bits(8 * size)) {
        return;
    }
    if (!llvm::isa<llvm::StoreInst>(access)) {
        set_tag(access, Tag::mask, mask);
    }
    for (llvm::Value* operand : access.operands()) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(operand);
            load != nullptr && operand != address) {
            set_tag(*load, Tag::mask, mask);
        }
    }
}

void note_store_of_found(llvm::AtomicCmpXchgInst& exchange) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(exchange.getParent()->getTerminator());
    if (branch == nullptr || !branch->isConditional() ||
        !is_named(branch->getSuccessor(1), "cmpxchg.store_expected")) {
        return;
    }
    const auto* expected = llvm::dyn_cast<llvm::LoadInst>(exchange.getCompareOperand());
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&branch->getSuccessor(1)->front());
    if (expected != nullptr && store != nullptr &&
        store->getPointerOperand() == expected->getPointerOperand()) {
        set_tag(*store, Tag::found);
    }
}

bool resets_vtable(const llvm::StoreInst& store) {
    const llvm::DISubprogram* function = store.getFunction()->getSubprogram();
    const llvm::Value* value = store.getValueOperand();
    if (function == nullptr || !function->getName().starts_with("~") ||
        !value->getType()->isPointerTy()) {
        return false;
    }
    // With virtual bases, the pointer comes from a table that the destructor is given.
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    return load != nullptr
               ? is_named(load->getPointerOperand()->stripInBoundsConstantOffsets(), "vtt")
               : is_named(value->stripInBoundsConstantOffsets(), "_ZTV");
}

void split_load(llvm::LoadInst& load, llvm::StructType& type) {
    llvm::IRBuilder<> builder(&load);
    llvm::Value* whole = llvm::PoisonValue::get(&type);
    for (unsigned i = 0; i < type.getNumElements(); ++i) {
        llvm::LoadInst* part = builder.CreateLoad(
            type.getElementType(i), builder.CreateStructGEP(&type, load.getPointerOperand(), i));
        set_tag(*part, Tag::mask, 0);
        whole = builder.CreateInsertValue(whole, part, i);
    }
    load.replaceAllUsesWith(whole);
    load.eraseFromParent();
}

void split_store(llvm::StoreInst& store, llvm::StructType& type) {
    llvm::IRBuilder<> builder(&store);
    for (unsigned i = 0; i < type.getNumElements(); ++i) {
        builder.CreateStore(builder.CreateExtractValue(store.getValueOperand(), i),
                            builder.CreateStructGEP(&type, store.getPointerOperand(), i));
    }
    store.eraseFromParent();
}

/// A constructor or assignment that the compiler writes copies its members, set or not.
bool copies_member(llvm::LoadInst& load) {
    const llvm::DISubprogram* function = load.getFunction()->getSubprogram();
    const auto* store = llvm::dyn_cast_or_null<llvm::StoreInst>(only_user(&load));
    return function != nullptr && function->isArtificial() && !tag_of(load, Tag::mask) &&
           store != nullptr && store->isSimple() && load.isSimple() &&
           store->getValueOperand() == &load && store->getParent() == load.getParent() &&
           llvm::isa<llvm::GetElementPtrInst>(load.getPointerOperand()) &&
           std::none_of(std::next(load.getIterator()),
                        llvm::cast<llvm::Instruction>(load.user_back())->getIterator(),
                        std::mem_fn(&llvm::Instruction::mayWriteToMemory));
}

void replace_by_copy(llvm::LoadInst& load, llvm::StoreInst& store) {
    llvm::IRBuilder<>(&store).CreateMemCpy(
        store.getPointerOperand(), {}, load.getPointerOperand(), {},
        load.getModule()->getDataLayout().getTypeStoreSize(load.getType()));
    store.eraseFromParent();
    load.eraseFromParent();
}

/// As in `(void)x`, which C still reads. A bit-field or a `bool` is unpacked first.
bool is_discarded(const llvm::Value& value) {
    return llvm::all_of(value.users(), [](const llvm::User* user) {
        const bool unpacks =
            llvm::isa<llvm::CastInst, llvm::BinaryOperator>(user) &&
            (is_named(user, "bf.") || is_named(user, "loadedv") || !user->hasName());
        return unpacks && is_discarded(*user);
    });
}

/// libatomic's functions take a size and then the object.
void note_wide_atomic(llvm::CallBase& call) {
    if (!is_named(call.getCalledOperand(), "__atomic_") || call.arg_size() < 2) {
        return;
    }
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
    if (const llvm::DIType* object = place_of(call.getArgOperand(1)).type;
        size != nullptr && object != nullptr && size->equalsInt(size_of(object))) {
        set_atomic_type(call, *object);
    }
}

void classify_load(llvm::LoadInst& load) {
    if (load.isAtomic()) {
        excuse_padding(load, load.getPointerOperand(), load.getType());
    } else if (auto* type = llvm::dyn_cast<llvm::StructType>(load.getType())) {
        split_load(load, *type);
    } else if (passes_struct(load) || (!load.isVolatile() && is_discarded(load)) ||
               load.getFunction()->getName().contains("St14_Bit_reference")) {
        // `std::vector<bool>` sets single bits of words that it has not cleared.
        set_tag(load, Tag::mask, 0);
    }
}

}  // namespace

void classify_accesses(llvm::Function& function) {
    std::vector<llvm::Instruction*> accesses;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (instruction.mayReadOrWriteMemory()) {
            accesses.push_back(&instruction);
        }
    }
    for (llvm::Instruction* access : accesses) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(access)) {
            classify_load(*load);
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(access)) {
            llvm::Type* type = store->getValueOperand()->getType();
            if (store->isAtomic()) {
                excuse_padding(*store, store->getPointerOperand(), type);
            } else if (auto* parts = llvm::dyn_cast<llvm::StructType>(type)) {
                split_store(*store, *parts);
            } else if (auto* source = llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand());
                       source != nullptr && copies_member(*source)) {
                replace_by_copy(*source, *store);
            } else if (resets_vtable(*store)) {
                set_tag(*store, Tag::vtable);
            }
        } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(access)) {
            excuse_padding(*update, update->getPointerOperand(), update->getType());
        } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(access)) {
            excuse_padding(*exchange, exchange->getPointerOperand(),
                           exchange->getCompareOperand()->getType());
            note_store_of_found(*exchange);
        } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(access)) {
            note_wide_atomic(*call);
        }
    }
}

}  // namespace plait::frontend::cxx
