#pragma once

#include <llvm/ADT/BitVector.h>

#include <map>
#include <vector>

#include "frontend/cxx/function/frame.hpp"

namespace plait::frontend::cxx {

/// Begins and ends the locals in memory. Clang marks no end on most ways of unwinding, so a local
/// also ends on each edge to a block that some other way reaches without it.
class Lifetimes {
public:
    /// The blocks are the reachable ones, each before its successors except along back edges.
    Lifetimes(Frame& frame, const std::vector<llvm::BasicBlock*>& blocks);

    void enter(const llvm::BasicBlock& block) { alive_ = at_start_.at(&block); }
    void begin(llvm::CallInst& local);
    void end(llvm::CallInst& marker);

    /// A block that ends the locals which `target` does not have, and then goes to `next`.
    BlockId way_to(const llvm::BasicBlock& target, BlockId next);
    /// The same for unwinding out of the function.
    BlockId way_out(BlockId next) { return ending(alive_, next); }
    /// The same for a return, which the variables of the entry function outlast.
    BlockId way_to_return(BlockId next) { return frame_.is_entry() ? next : way_out(next); }
    /// Fills those blocks.
    void finish();

private:
    void pass(const llvm::Instruction& instruction, llvm::BitVector& alive) const;
    BlockId ending(const llvm::BitVector& locals, BlockId next);

    struct Ending {
        BlockId block = none;
        Origin origin = 0;
    };

    Frame& frame_;
    std::vector<llvm::CallInst*> locals_;
    llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
    std::map<const llvm::BasicBlock*, llvm::BitVector> at_start_;
    llvm::BitVector alive_;
    /// By the local and the next block, so that ways share what they have in common.
    std::map<std::pair<unsigned, BlockId>, Ending> endings_;
};

}  // namespace plait::frontend::cxx
