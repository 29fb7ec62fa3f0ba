#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

/// All that is done with a local whose address goes nowhere.
struct LocalUses {
    struct Access {
        /// The address operand of a load, a store, a copy or a fill.
        llvm::Use* use;
        std::uint64_t offset;
        std::uint64_t size;
        /// Null for a copy or a fill.
        llvm::Type* type;

        llvm::Instruction* instruction() const {
            return llvm::cast<llvm::Instruction>(use->getUser());
        }
    };

    llvm::CallInst* local = nullptr;
    std::vector<Access> accesses = {};
    /// Offsets and ends, each after what it uses.
    std::vector<llvm::Instruction*> others = {};
};

/// Nothing if the local has to stay in memory: its address escapes or is computed with, or an
/// access is atomic, out of bounds or possibly after its end.
std::optional<LocalUses> uses_of_local(llvm::CallInst& local);

/// Replaces the copies and fills of these locals by loads and stores. Drops from the list those
/// for which that would lose track of undefined bytes, or make too many pieces.
void expand_transfers(std::vector<LocalUses>& locals);

}  // namespace plait::frontend::cxx
