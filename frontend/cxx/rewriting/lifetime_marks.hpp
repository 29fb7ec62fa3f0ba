// Adds the marks of lifetimes that Clang leaves out.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

using BlockSet = llvm::SmallSetVector<llvm::BasicBlock*, 8>;

bool has_lifetime_marks(const llvm::AllocaInst& slot);

/// The slots begin before `start`, and end on each way out of its block and of `blocks`.
void mark_lifetimes(llvm::ArrayRef<llvm::AllocaInst*> slots, llvm::Instruction& start,
                    const BlockSet& blocks, const llvm::DominatorTree& dominators);

}  // namespace plait::frontend::cxx
