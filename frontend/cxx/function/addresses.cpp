#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "frontend/cxx/function/instructions.hpp"

namespace plait::frontend::cxx {
namespace {

/// The runtime knows only whole objects, so it cannot see an index run from one member into the
/// next. A last member, or one of no size, may stand for an array that runs on.
void check_member_index(Frame& frame, llvm::GetElementPtrInst& element) {
    const auto* array = llvm::dyn_cast<llvm::ArrayType>(element.getSourceElementType());
    const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(element.getPointerOperand());
    if (array == nullptr || array->getNumElements() == 0 || element.getNumIndices() != 2 ||
        member == nullptr || member->getNumIndices() != 2 ||
        member->getResultElementType() != array || !member->getSourceElementType()->isStructTy()) {
        return;
    }
    const llvm::Type* record = member->getSourceElementType();
    const std::uint64_t next =
        llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue() + 1;
    // Clang's own padding is an array of bytes.
    const auto is_padding = [](const llvm::Type* type) {
        return type->isArrayTy() && type->getArrayElementType()->isIntegerTy(8);
    };
    if (next == record->getStructNumElements() ||
        (next + 1 == record->getStructNumElements() &&
         is_padding(record->getStructElementType(next)))) {
        return;
    }
    const bool is_accessed = llvm::all_of(element.users(), [&](const llvm::User* user) {
        return llvm::getLoadStorePointerOperand(user) == &element;
    });
    Builder& builder = frame.builder();
    const Value index = builder.resize(frame.operand(element, 2), address_width, true);
    builder.fail_if(
        builder.binary(PLAIT_ULE, word(array->getNumElements() + (is_accessed ? 0 : 1)), index),
        PLAIT_FAIL_INVALID_ACCESS,
        "the index is outside an array of " + std::to_string(array->getNumElements()) +
            " elements");
}

}  // namespace

void lower_address(Frame& frame, llvm::GetElementPtrInst& address) {
    Builder& builder = frame.builder();
    const Value start = frame.value(address.getPointerOperand());
    Value offset = word(0);
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
        const Value index = builder.resize(frame.value(step.getOperand()), address_width, true);
        llvm::StructType* record = step.getStructTypeOrNull();
        offset = builder.binary(
            PLAIT_ADD, offset,
            record != nullptr
                ? word(frame.layout().getStructLayout(record)->getElementOffset(index.bits))
                : builder.binary(PLAIT_MUL, index,
                                 step.getSequentialElementStride(frame.layout())));
    }
    frame.define(address, builder.binary(PLAIT_ADD, start, offset));
    const llvm::StringRef callee = frame.site().inlined_call;
    const bool is_subscript =
        callee.empty() ? address.getName().starts_with("arrayidx") : callee.ends_with("operator[]");
    if (!is_subscript || frame.site().in_library) {
        return;
    }
    check_member_index(frame, address);
    // An access sees only its address, so it cannot tell that a long leap has left the array.
    constexpr Bits short_leap = 4096;
    if (!offset.is_constant() || offset.bits >= short_leap) {
        builder.call_native("check_subscript", {start, offset});
    }
}

}  // namespace plait::frontend::cxx
