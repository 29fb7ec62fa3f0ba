#include <llvm/BinaryFormat/Dwarf.h>

#include "frontend/common/memory_orders.hpp"
#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/source/places.hpp"
#include "frontend/cxx/source/types.hpp"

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

/// A last member may stand for an array that runs on. Clang's own padding is an array of bytes.
bool is_last_member(const llvm::GetElementPtrInst& member) {
    const llvm::ArrayRef<llvm::Type*> rest = member.getSourceElementType()->subtypes().drop_front(
        llvm::cast<llvm::ConstantInt>(member.getOperand(2))->getZExtValue() + 1);
    return rest.empty() ||
           (rest.size() == 1 && rest[0]->isArrayTy() &&
            llvm::cast<llvm::StructType>(member.getSourceElementType())->isPacked() &&
            rest[0]->getArrayElementType()->isIntegerTy(8));
}

/// The name of the member that is this array, unless it may run on.
std::optional<std::string> bounded_member(const llvm::Value* address, llvm::Type* array,
                                          const llvm::DataLayout& layout) {
    if (const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(address)) {
        const bool is_bounded =
            member->getNumIndices() == 2 && member->getResultElementType() == array &&
            member->getSourceElementType()->isStructTy() && !is_last_member(*member);
        return is_bounded ? std::optional(place_of(member).route.member) : std::nullopt;
    }
    // In a global, all that is left of the members is an offset.
    llvm::APInt bytes(address_width, 0);
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(
        address->stripAndAccumulateConstantOffsets(layout, bytes, true));
    std::uint64_t offset = 8 * bytes.getZExtValue();
    for (const llvm::DICompositeType* record = global != nullptr ? as_record(place_of(global).type)
                                                                 : nullptr;
         record != nullptr && record->getTag() != llvm::dwarf::DW_TAG_union_type;) {
        const std::vector<const llvm::DIDerivedType*> members = members_of(*record);
        const auto found = llvm::find_if(members, [&](const llvm::DIDerivedType* member) {
            return offset - member->getOffsetInBits() < member->getSizeInBits();
        });
        if (found == members.end()) {
            break;
        }
        const llvm::DIType* type = (*found)->getBaseType();
        offset -= (*found)->getOffsetInBits();
        if (as_array(type) != nullptr && offset == 0 && *found != members.back() &&
            size_of(type) == layout.getTypeAllocSize(array)) {
            return (*found)->getName().str();
        }
        record = as_record(type);
    }
    return std::nullopt;
}

/// Whether the use does more with an address than could be done with that of an array's end.
bool needs_object(const llvm::Use& use) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    if (const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        return part->getNumIndices() > 1;
    }
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        call != nullptr && call->isArgOperand(&use)) {
        return llvm::isa<llvm::MemIntrinsic>(call) || call->isByValArgument(use.getOperandNo()) ||
               call->getParamDereferenceableBytes(use.getOperandNo()) != 0;
    }
    if (llvm::isa<llvm::ReturnInst>(user)) {
        return user->getFunction()->hasRetAttribute(llvm::Attribute::Dereferenceable);
    }
    if (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 0) {
        const llvm::DIType* holder = bare(place_of(user->getOperand(1)).type);
        return holder != nullptr && holder->getTag() == llvm::dwarf::DW_TAG_reference_type;
    }
    return user->mayReadOrWriteMemory();
}

/// The runtime knows only whole objects, so it cannot see an index run into the next member.
void check_member_index(llvm::GetElementPtrInst& element) {
    auto* array = llvm::dyn_cast<llvm::ArrayType>(element.getSourceElementType());
    const std::optional<std::string> member =
        array != nullptr && array->getNumElements() != 0 && element.getNumIndices() == 2
            ? bounded_member(element.getPointerOperand(), array,
                             element.getModule()->getDataLayout())
            : std::nullopt;
    if (!member) {
        return;
    }
    const bool is_accessed = llvm::any_of(element.uses(), needs_object);
    const std::uint64_t length = array->getNumElements();
    llvm::IRBuilder<> builder(&element);
    llvm::Value* index = builder.CreateSExtOrTrunc(element.getOperand(2), builder.getInt64Ty());
    add_requirement(
        builder, builder.CreateICmpULT(index, builder.getInt64(length + (is_accessed ? 0 : 1))),
        PLAIT_FAIL_INVALID_ACCESS,
        "the index is outside the array " + *member + "[" + std::to_string(length) + "]");
}

/// Clang takes an order that the operation does not allow for relaxed, and GCC for seq_cst.
void check_order(llvm::SwitchInst& choice) {
    if (!choice.getDefaultDest()->getName().starts_with("monotonic")) {
        return;
    }
    llvm::IRBuilder<> builder(&choice);
    llvm::Value* is_allowed = builder.CreateIsNull(choice.getCondition());
    for (const auto& arm : choice.cases()) {
        is_allowed = builder.CreateOr(
            is_allowed, builder.CreateICmpEQ(choice.getCondition(), arm.getCaseValue()));
    }
    add_requirement(builder, is_allowed, std::nullopt, forbidden_order_refusal);
}

/// The size of a variable-length array, or its number of elements.
void check_array_size(llvm::Instruction& user, llvm::Value* count, llvm::Value* each) {
    llvm::IRBuilder<> builder(&user);
    llvm::Value* product =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::umul_with_overflow, count, each);
    add_requirement(builder, builder.CreateNot(builder.CreateExtractValue(product, 1)),
                    PLAIT_FAIL_CRASH, "a variable-length array's size does not fit in size_t");
}

void check_array_size(llvm::AllocaInst& slot) {
    const std::uint64_t each =
        slot.getModule()->getDataLayout().getTypeAllocSize(slot.getAllocatedType());
    if (slot.isArrayAllocation() && each > 1) {
        check_array_size(slot, slot.getArraySize(),
                         llvm::ConstantInt::get(slot.getArraySize()->getType(), each));
    }
}

/// Clang passes the attribute on only to a definition. A reference is `dereferenceable` too.
void check_nonnull(llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) {
        return;
    }
    for (const llvm::Argument& parameter : callee->args()) {
        if (parameter.hasAttribute(llvm::Attribute::NonNull) &&
            !parameter.hasAttribute(llvm::Attribute::Dereferenceable)) {
            llvm::IRBuilder<> builder(&call);
            add_requirement(builder,
                            builder.CreateIsNotNull(call.getArgOperand(parameter.getArgNo())),
                            PLAIT_FAIL_CRASH, "an argument is null, but is declared nonnull");
        }
    }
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
        if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
            check_member_index(*element);
        } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
            check_order(*choice);
        } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            check_nonnull(*call);
        } else if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            check_array_size(*slot);
        } else if (instruction.getOpcode() == llvm::Instruction::Mul &&
                   instruction.hasNoUnsignedWrap()) {
            // Clang promises that of no other product.
            check_array_size(instruction, instruction.getOperand(0), instruction.getOperand(1));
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
