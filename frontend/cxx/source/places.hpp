#pragma once

#include <optional>
#include <string>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/operands.hpp"

namespace plait::frontend::cxx {

/// What the source has at an address.
struct Place {
    /// Null if it is not known. For an array, its elements may be meant.
    const llvm::DIType* type = nullptr;
    /// As the user might have written it; empty if it is not known.
    std::string text = {};
    /// Its pointer has no shape yet.
    Route route = {};
    /// What that pointer points to.
    const llvm::DIType* pointee = nullptr;
};

/// For code as Clang leaves it, in which each variable has a slot and each member an instruction.
Place place_of(const llvm::Value* address);

/// Null if the slot is a temporary.
const llvm::DILocalVariable* variable_in(const llvm::Value* slot);
/// Null for one that Clang has made up.
const llvm::DIGlobalVariable* variable_of(const llvm::GlobalVariable& global);
/// Null if it is not known.
const llvm::DIType* result_type(const llvm::CallBase& call);

}  // namespace plait::frontend::cxx
