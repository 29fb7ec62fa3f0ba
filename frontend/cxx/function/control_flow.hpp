#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

#include "frontend/cxx/function/frame.hpp"
#include "frontend/cxx/function/lifetimes.hpp"

namespace plait::frontend::cxx {

/// Lowers blocks, the edges between them, and the ways out of the function.
class ControlFlow {
public:
    ControlFlow(Frame& frame, Lifetimes& lifetimes, const std::vector<llvm::BasicBlock*>& blocks);

    void enter(llvm::BasicBlock& block);
    /// Leaves the present block for `target`.
    void take_edge(llvm::BasicBlock* target);
    /// For all but calls.
    void lower_terminator(llvm::Instruction& end);
    /// Goes to the call's landing pad, or leaves the function, with the exception pending.
    void unwind_from(llvm::CallBase& call);
    /// Adds the one block that returns.
    void finish();

private:
    void lower_branch(llvm::BranchInst& branch);
    void go_if(Value condition, llvm::BasicBlock* target);
    unsigned nesting_of(const llvm::BasicBlock& block) const;
    const Parts& incoming(const llvm::PHINode& phi);

    Frame& frame_;
    Lifetimes& lifetimes_;
    Builder& builder_ = frame_.builder();
    llvm::DominatorTree dominators_{frame_.function()};
    llvm::LoopInfo loops_{dominators_};
    llvm::DenseMap<const llvm::BasicBlock*, BlockId> ids_;
    /// What the edges assign. A phi reads that once, so no edge can clobber a value in use.
    std::map<const llvm::PHINode*, Parts> incoming_;
    llvm::BasicBlock* block_ = nullptr;
    BlockId exit_ = builder_.new_block();
    Value result_;
};

}  // namespace plait::frontend::cxx
