#include "frontend/cxx/function/control_flow.hpp"

#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

void mark_unwinding(Builder& builder) {
    const BlockId block = builder.new_block();
    builder.fall_into(block);
    builder.function().blocks[block].unwinds = true;
}

}  // namespace

ControlFlow::ControlFlow(Frame& frame, Lifetimes& lifetimes,
                         const std::vector<llvm::BasicBlock*>& blocks)
    : frame_(frame), lifetimes_(lifetimes) {
    for (const llvm::BasicBlock* block : blocks) {
        ids_[block] = builder_.new_block();
    }
    const unsigned width = packed_width(frame.function().getReturnType(), frame.layout());
    result_ = builder_.variable(width != 0 ? width : address_width);
    builder_.assign(result_, word(0));
    builder_.jump(ids_[blocks.front()]);
}

/// A failure within a loop statement is outside LLVM's loop, since it does not lead back.
unsigned ControlFlow::nesting_of(const llvm::BasicBlock& block) const {
    const llvm::BasicBlock* source = block.getSinglePredecessor();
    const bool follows_loop = block.getName().starts_with("for.") ||
                              block.getName().starts_with("while.") ||
                              block.getName().starts_with("do.");
    return loops_.getLoopDepth(source != nullptr && !follows_loop &&
                                       llvm::isa<llvm::UnreachableInst>(block.getTerminator())
                                   ? source
                                   : &block);
}

const Parts& ControlFlow::incoming(const llvm::PHINode& phi) {
    Parts& variables = incoming_[&phi];
    if (variables.empty()) {
        for (const ScalarPart& part : scalars_in(phi.getType(), frame_.layout())) {
            variables.push_back(builder_.variable(width_of(part.type)));
        }
    }
    return variables;
}

void ControlFlow::enter(llvm::BasicBlock& block) {
    block_ = &block;
    lifetimes_.enter(block);
    frame_.move_to(*block.getFirstNonPHI());
    if (const llvm::Loop* loop = loops_.getLoopFor(&block);
        loop != nullptr && loop->getHeader() == &block) {
        // The statement, rather than the first thing that it does.
        if (const llvm::DILocation* start = loop->getStartLoc(); start && loop->getLoopID()) {
            builder_.set_origin(frame_.program().sites().at(frame_.function(), start));
        }
        builder_.function().blocks[ids_[&block]].is_landmark = true;
    }
    builder_.set_nesting(nesting_of(block));
    builder_.enter(ids_[&block]);
    for (const llvm::PHINode& phi : block.phis()) {
        Parts values = incoming(phi);
        for (Value& value : values) {
            value = builder_.read(value);
        }
        frame_.define(phi, std::move(values));
    }
}

void ControlFlow::take_edge(llvm::BasicBlock* target) {
    for (const llvm::PHINode& phi : target->phis()) {
        for (const auto& [variable, value] :
             llvm::zip(incoming(phi), frame_.parts(phi.getIncomingValueForBlock(block_)))) {
            builder_.assign(variable, value);
        }
    }
    builder_.jump(lifetimes_.way_to(*target, ids_[target]));
}

void ControlFlow::go_if(Value condition, llvm::BasicBlock* target) {
    builder_.choose(condition, [&] { take_edge(target); });
}

void ControlFlow::lower_branch(llvm::BranchInst& branch) {
    if (branch.isConditional()) {
        const Value condition = frame_.value(branch.getCondition());
        if (tag_of(branch, Tag::condition)) {
            builder_.set_origin(
                builder_.module().derive_origin(builder_.origin(), SiteKind::branch, ""));
        }
        go_if(condition, branch.getSuccessor(0));
    }
    take_edge(branch.getSuccessor(branch.isConditional() ? 1 : 0));
}

void ControlFlow::lower_terminator(llvm::Instruction& end) {
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&end)) {
        lower_branch(*branch);
    } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end)) {
        const Value value = frame_.value(choice->getCondition());
        for (const auto& arm : choice->cases()) {
            go_if(builder_.binary(PLAIT_EQ, value, frame_.value(arm.getCaseValue())),
                  arm.getCaseSuccessor());
        }
        take_edge(choice->getDefaultDest());
    } else if (llvm::isa<llvm::IndirectBrInst>(end)) {
        for (llvm::BasicBlock* target : llvm::successors(&end)) {
            go_if(builder_.binary(PLAIT_EQ, frame_.operand(end, 0), label_number(*target)), target);
        }
        builder_.fail(PLAIT_FAIL_CRASH, "a computed goto has no label of this function");
    } else if (llvm::isa<llvm::ReturnInst>(end)) {
        if (end.getNumOperands() != 0) {
            builder_.assign(result_, frame_.packed(end.getOperand(0)));
        }
        builder_.jump(lifetimes_.way_to_return(exit_));
    } else if (llvm::isa<llvm::ResumeInst>(end)) {
        frame_.program().pending().set(builder_, frame_.parts(end.getOperand(0)).front());
        mark_unwinding(builder_);
        builder_.jump(lifetimes_.way_out(exit_));
    } else if (const auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(end.getPrevNode());
               call != nullptr && call->doesNotReturn()) {
        builder_.stop();
    } else {
        builder_.fail(PLAIT_FAIL_CRASH, "code that is declared unreachable was reached");
    }
}

void ControlFlow::unwind_from(llvm::CallBase& call) {
    IrProgram& program = frame_.program();
    mark_unwinding(builder_);
    if (const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&call)) {
        take_edge(invoke->getUnwindDest());
    } else if (call.doesNotThrow() || frame_.function().doesNotThrow()) {
        // The file was compiled without exceptions.
        program.leave_uncaught(builder_, [&](Value exception) {
            program.call_model(builder_, "__plait_uncaught", {exception});
        });
    } else {
        builder_.jump(lifetimes_.way_out(exit_));
    }
}

void ControlFlow::finish() {
    builder_.set_nesting(0);
    lifetimes_.finish();
    builder_.enter(exit_);
    builder_.give_back(result_);
}

}  // namespace plait::frontend::cxx
