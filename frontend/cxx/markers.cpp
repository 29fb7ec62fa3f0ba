#include "frontend/cxx/markers.hpp"

#include <array>

namespace plait::frontend::cxx {
namespace {

constexpr std::array<llvm::StringRef, 7> marker_names{"",
                                                      "plait.local",
                                                      "plait.end",
                                                      "plait.require",
                                                      "plait.unset",
                                                      "plait.probe",
                                                      "plait.is_written"};
constexpr std::array<llvm::StringRef, 6> tag_names{"plait.mask",      "plait.found",
                                                   "plait.wide",      "plait.description",
                                                   "plait.condition", "plait.vtable"};

llvm::CallInst* add_marker(llvm::IRBuilderBase& builder, Marker marker, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) {
        types.push_back(argument->getType());
    }
    llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        marker_names.at(static_cast<std::size_t>(marker)),
        llvm::FunctionType::get(result, types, false));
    if (auto* function = llvm::cast<llvm::Function>(callee.getCallee());
        !function->doesNotThrow()) {
        function->setDoesNotThrow();
        if (marker == Marker::local) {
            function->addRetAttr(llvm::Attribute::NonNull);
        }
    }
    return builder.CreateCall(callee, arguments);
}

void attach(llvm::Instruction& instruction, llvm::StringRef name, llvm::Metadata* content) {
    instruction.setMetadata(name, llvm::MDNode::get(instruction.getContext(), content));
}

llvm::Metadata* attached(const llvm::Instruction& instruction, llvm::StringRef name) {
    const llvm::MDNode* node =
        instruction.hasMetadataOtherThanDebugLoc() ? instruction.getMetadata(name) : nullptr;
    return node != nullptr ? node->getOperand(0).get() : nullptr;
}

}  // namespace

Marker marker_of(const llvm::Value* value) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    // The calls of one marker may differ in type.
    const auto* callee =
        call != nullptr ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
    const auto* found =
        callee != nullptr ? llvm::find(marker_names, callee->getName()) : marker_names.end();
    return found == marker_names.end() ? Marker::none
                                       : static_cast<Marker>(found - marker_names.begin());
}

llvm::CallInst* add_local(llvm::IRBuilderBase& builder, llvm::Value* size, std::uint64_t alignment,
                          llvm::Type* type, llvm::DILocalVariable* variable) {
    llvm::CallInst* local =
        add_marker(builder, Marker::local, builder.getPtrTy(), {size, builder.getInt64(alignment)});
    attach(*local, "plait.type", llvm::ConstantAsMetadata::get(llvm::PoisonValue::get(type)));
    if (variable != nullptr) {
        attach(*local, "plait.variable", variable);
    }
    return local;
}

void add_end(llvm::IRBuilderBase& builder, llvm::Value* local) {
    add_marker(builder, Marker::end, builder.getVoidTy(), {local});
}

void add_requirement(llvm::IRBuilderBase& builder, llvm::Value* condition,
                     std::optional<plait_failure> failure, const std::string& message) {
    if (condition != builder.getTrue()) {
        attach(*add_marker(builder, Marker::require, builder.getVoidTy(),
                           {condition, builder.getInt32(failure ? unsigned{*failure} : none)}),
               "plait.message", llvm::MDString::get(builder.getContext(), message));
    }
}

void add_unset(llvm::IRBuilderBase& builder, llvm::Value* address, std::uint64_t size,
               llvm::Value* is_set) {
    add_marker(builder, Marker::unset, builder.getVoidTy(),
               {address, builder.getInt64(size), is_set});
}

void add_probe(llvm::IRBuilderBase& builder) {
    add_marker(builder, Marker::probe, builder.getVoidTy(), {});
}

llvm::Value* add_is_written(llvm::IRBuilderBase& builder, llvm::Value* assembly, unsigned index) {
    return add_marker(builder, Marker::is_written, builder.getInt1Ty(),
                      {assembly, builder.getInt32(index)});
}

const llvm::DIType* atomic_type(const llvm::Instruction& call) {
    return llvm::cast_or_null<llvm::DIType>(attached(call, "plait.atomic_type"));
}

void set_atomic_type(llvm::Instruction& call, const llvm::DIType& type) {
    attach(call, "plait.atomic_type", const_cast<llvm::DIType*>(&type));
}

llvm::Type* type_of_local(const llvm::Instruction& local) {
    return llvm::cast<llvm::ConstantAsMetadata>(attached(local, "plait.type"))->getType();
}

llvm::DILocalVariable* variable_of_local(const llvm::Instruction& local) {
    return llvm::cast_or_null<llvm::DILocalVariable>(attached(local, "plait.variable"));
}

llvm::StringRef message_of(const llvm::Instruction& requirement) {
    return llvm::cast<llvm::MDString>(attached(requirement, "plait.message"))->getString();
}

void set_tag(llvm::Instruction& instruction, Tag tag, Bits number) {
    const std::array words{static_cast<std::uint64_t>(number),
                           static_cast<std::uint64_t>(number >> 64U)};
    attach(instruction, tag_names.at(static_cast<std::size_t>(tag)),
           llvm::ConstantAsMetadata::get(
               llvm::ConstantInt::get(instruction.getContext(), llvm::APInt(widest, words))));
}

std::optional<Bits> tag_of(const llvm::Instruction& instruction, Tag tag) {
    llvm::Metadata* number = attached(instruction, tag_names.at(static_cast<std::size_t>(tag)));
    if (number == nullptr) {
        return std::nullopt;
    }
    return bits_of(llvm::mdconst::extract<llvm::ConstantInt>(number)->getValue());
}

Bits bits_of(const llvm::APInt& number) {
    const llvm::APInt wide = number.zextOrTrunc(widest);
    return Bits{wide.extractBitsAsZExtValue(64, 64)} << 64U | wide.extractBitsAsZExtValue(64, 0);
}

}  // namespace plait::frontend::cxx
