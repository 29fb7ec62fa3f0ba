#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/unit.hpp"

namespace plait::frontend::cxx {
namespace {

/// Clang's `va_arg` takes the stack once the registers are used up. So they always are, and the
/// pointer to the stack lies first, where plait's `va_list` has its cursor.
void adapt_va_list(llvm::GetElementPtrInst& field) {
    constexpr unsigned past_all_registers = 304;
    const auto* list = llvm::dyn_cast<llvm::StructType>(field.getSourceElementType());
    if (list == nullptr || !list->hasName() || list->getName() != "struct.__va_list_tag" ||
        field.getNumIndices() != 2) {
        return;
    }
    if (field.getName().starts_with("overflow_arg_area_p")) {
        field.replaceAllUsesWith(field.getPointerOperand());
    }
    for (llvm::User* user : llvm::make_early_inc_range(field.users())) {
        auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
        if (load != nullptr && load->getType()->isIntegerTy()) {
            load->replaceAllUsesWith(llvm::ConstantInt::get(load->getType(), past_all_registers));
            load->eraseFromParent();
        }
    }
}

/// plait's arguments are aligned to 8 bytes, whatever their type.
void keep_cursor_unaligned(llvm::IntrinsicInst& rounding) {
    if (const auto* raised = llvm::dyn_cast<llvm::GetElementPtrInst>(rounding.getArgOperand(0));
        raised != nullptr && rounding.getName().starts_with("overflow_arg_area")) {
        rounding.replaceAllUsesWith(raised->getOperand(0));
    }
}

/// The caller makes the copy of an argument in memory. One that a variadic function takes is
/// copied when the arguments are packed.
void copy_arguments(llvm::CallBase& call) {
    const llvm::DataLayout& layout = call.getModule()->getDataLayout();
    for (unsigned i = 0; i < call.getFunctionType()->getNumParams(); ++i) {
        if (!call.isByValArgument(i)) {
            continue;
        }
        llvm::Type* type = call.getParamByValType(i);
        const llvm::Align alignment = call.getParamAlign(i).valueOrOne();
        llvm::IRBuilder<> entry(&call.getFunction()->getEntryBlock().front());
        llvm::AllocaInst* copy = entry.CreateAlloca(type);
        copy->setAlignment(alignment);
        llvm::IRBuilder<> builder(&call);
        builder.CreateLifetimeStart(copy);
        builder.CreateMemCpy(copy, alignment, call.getArgOperand(i), {},
                             layout.getTypeAllocSize(type));
        call.setArgOperand(i, copy);
        if (!call.isTerminator()) {
            builder.SetInsertPoint(call.getNextNode());
            builder.SetCurrentDebugLocation(call.getDebugLoc());
            builder.CreateLifetimeEnd(copy);
        }
    }
}

/// `va_arg` takes a struct from the buffer itself, also one that is passed in memory elsewhere.
void pack_variadic_records(llvm::CallBase& call) {
    for (unsigned i = call.getFunctionType()->getNumParams(); i < call.arg_size(); ++i) {
        if (const llvm::Value* copy = call.getArgOperand(i);
            is_copy_for_call(*copy) && !call.isByValArgument(i)) {
            call.addParamAttr(
                i, llvm::Attribute::getWithByValType(
                       call.getContext(), llvm::cast<llvm::AllocaInst>(copy)->getAllocatedType()));
        }
    }
}

/// Clang passes a 128-bit integer as the two halves of a temporary.
bool is_lower_half(const llvm::Value* argument) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(argument);
    const auto* whole =
        load != nullptr
            ? llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand()->stripPointerCasts())
            : nullptr;
    return whole != nullptr && whole->getAllocatedType()->isIntegerTy(widest) &&
           load->getType()->isIntegerTy(address_width);
}

void note_wide_arguments(llvm::CallBase& call) {
    Bits halves = 0;
    for (unsigned i = 0; i + 1 < call.arg_size() && i < widest; ++i) {
        halves |= Bits{is_lower_half(call.getArgOperand(i))} << i;
    }
    if (halves != 0) {
        set_tag(call, Tag::wide_arguments, halves);
    }
}

bool is_forced_into_memory(const llvm::Type* type, const llvm::Module& module) {
    const llvm::NamedMDNode* records = module.getNamedMetadata(forced_into_memory_metadata);
    return records != nullptr && llvm::any_of(records->operands(), [&](const llvm::MDNode* row) {
               return llvm::mdconst::extract<llvm::Constant>(row->getOperand(0))->getType() == type;
           });
}

/// What the ABI returns in registers is built in the callee, so a pointer into it dangles.
void build_in_callee(llvm::Argument& result) {
    llvm::Function& function = *result.getParent();
    llvm::Type* type = result.getParamStructRetType();
    const llvm::Align alignment = result.getParamAlign().valueOrOne();
    llvm::AllocaInst* local =
        llvm::IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type, nullptr, "retval");
    local->setAlignment(alignment);
    result.replaceAllUsesWith(local);
    for (llvm::BasicBlock& block : function) {
        if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator())) {
            llvm::IRBuilder<>(exit).CreateMemCpy(
                &result, alignment, local, alignment,
                function.getParent()->getDataLayout().getTypeAllocSize(type));
        }
    }
}

}  // namespace

void adapt_calls(llvm::Function& function) {
    for (llvm::Argument& argument : function.args()) {
        if (argument.hasStructRetAttr() && !function.empty() &&
            is_forced_into_memory(argument.getParamStructRetType(), *function.getParent())) {
            build_in_callee(argument);
        }
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        if (auto* field = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
            adapt_va_list(*field);
        } else if (intrinsic != nullptr) {
            if (intrinsic->getIntrinsicID() == llvm::Intrinsic::ptrmask) {
                keep_cursor_unaligned(*intrinsic);
            }
        } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            copy_arguments(*call);
            pack_variadic_records(*call);
            note_wide_arguments(*call);
        }
    }
}

}  // namespace plait::frontend::cxx
