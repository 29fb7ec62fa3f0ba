#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "frontend/cxx/function/instructions.hpp"

namespace plait::frontend::cxx {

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
    // An access sees only its address, so it cannot tell that a long leap has left the array.
    constexpr Bits short_leap = 4096;
    if (!offset.is_constant() || offset.bits >= short_leap) {
        builder.call_native("check_subscript", {start, offset});
    }
}

}  // namespace plait::frontend::cxx
