// What rewriting adds to LLVM's IR for lowering to read: calls of made-up functions, and metadata.
// Both survive inlining, and LLVM takes them for opaque.
#pragma once

#include <cstdint>
#include <optional>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {

enum class Marker : std::uint8_t {
    none,
    local,       // (size, alignment): begins a local, and gives its address
    end,         // (local)
    require,     // (condition, plait_failure or -1), with a message
    unset,       // (address, size, is_set): makes the bytes undefined unless `is_set`
    probe,       // (): a statement starts here
    is_written,  // (assembly, index): whether it has given that result a value
};

Marker marker_of(const llvm::Value* value);

llvm::CallInst* add_local(llvm::IRBuilderBase& builder, llvm::Value* size, std::uint64_t alignment,
                          llvm::Type* type, llvm::DILocalVariable* variable);
void add_end(llvm::IRBuilderBase& builder, llvm::Value* local);
/// With no failure, a run that does not meet it is refused.
void add_requirement(llvm::IRBuilderBase& builder, llvm::Value* condition,
                     std::optional<plait_failure> failure, const std::string& message);
void add_unset(llvm::IRBuilderBase& builder, llvm::Value* address, std::uint64_t size,
               llvm::Value* is_set);
void add_probe(llvm::IRBuilderBase& builder);
llvm::Value* add_is_written(llvm::IRBuilderBase& builder, llvm::Value* assembly, unsigned index);

llvm::Type* type_of_local(const llvm::Instruction& local);
/// Null for a temporary.
llvm::DILocalVariable* variable_of_local(const llvm::Instruction& local);
llvm::StringRef message_of(const llvm::Instruction& requirement);

/// Of the object that a call of libatomic works on; null if it is not known.
const llvm::DIType* atomic_type(const llvm::Instruction& call);
void set_atomic_type(llvm::Instruction& call, const llvm::DIType& type);

enum class Tag : std::uint8_t {
    /// The bits that an access needs defined, or that a store replaces. A copy needs none.
    mask,
    /// A store of what a failed compare-and-exchange found, to its expected value.
    found,
    /// A bit for each argument of a call that is the lower half of a 128-bit integer.
    wide_arguments,
    /// An index of what the source says of an access or a call.
    description,
    /// A branch on a condition that the user wrote.
    condition,
    /// A destructor's store of a vtable pointer.
    vtable,
};

void set_tag(llvm::Instruction& instruction, Tag tag, Bits number = 0);
std::optional<Bits> tag_of(const llvm::Instruction& instruction, Tag tag);

inline bool is_copy(const llvm::Instruction& load) {
    return tag_of(load, Tag::mask) == Bits{0};
}

/// Its lowest 128.
Bits bits_of(const llvm::APInt& number);

}  // namespace plait::frontend::cxx
