#include "frontend/cxx/function/lifetimes.hpp"

#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

/// The program ends there, as it does in `std::terminate`, with its locals as they are.
bool is_dead_end(const llvm::BasicBlock& block) {
    return llvm::isa<llvm::UnreachableInst>(block.getTerminator()) &&
           llvm::none_of(block, [](const llvm::Instruction& step) { return step.mayThrow(); });
}

}  // namespace

Lifetimes::Lifetimes(Frame& frame, const std::vector<llvm::BasicBlock*>& blocks) : frame_(frame) {
    for (llvm::BasicBlock* block : blocks) {
        for (llvm::Instruction& instruction : *block) {
            if (marker_of(&instruction) == Marker::local) {
                numbers_[&instruction] = locals_.size();
                locals_.push_back(llvm::cast<llvm::CallInst>(&instruction));
            }
        }
    }
    for (const llvm::BasicBlock* block : blocks) {
        at_start_[block].resize(locals_.size(), block != blocks.front());
    }
    for (bool changed = !locals_.empty(); changed;) {
        changed = false;
        for (const llvm::BasicBlock* block : blocks) {
            llvm::BitVector alive = at_start_.at(block);
            for (const llvm::Instruction& instruction : *block) {
                pass(instruction, alive);
            }
            for (const llvm::BasicBlock* next : llvm::successors(block)) {
                changed |= at_start_.at(next).test(alive);
                at_start_.at(next) &= alive;
            }
        }
    }
}

void Lifetimes::pass(const llvm::Instruction& instruction, llvm::BitVector& alive) const {
    const Marker marker = marker_of(&instruction);
    if (marker == Marker::local) {
        alive.set(numbers_.at(&instruction));
    } else if (marker == Marker::end) {
        alive.reset(numbers_.at(instruction.getOperand(0)));
    }
}

void Lifetimes::begin(llvm::CallInst& local) {
    Builder& builder = frame_.builder();
    IrProgram& program = frame_.program();
    const Value size = frame_.operand(local, 0);
    builder.set_origin(program.sites().of_local(local, frame_.location()));
    if (const llvm::DILocalVariable* variable = variable_of_local(local)) {
        program.spellings().show(*variable, builder.origin());
    }
    frame_.define(local,
                  builder.emit({.op = Op::local_begin,
                                .operands = {size},
                                .code = static_cast<unsigned>(frame_.operand(local, 1).bits)},
                               address_width));
    pass(local, alive_);
}

void Lifetimes::end(llvm::CallInst& marker) {
    if (alive_.test(numbers_.at(marker.getOperand(0)))) {
        frame_.builder().emit({.op = Op::local_end, .operands = {frame_.operand(marker, 0)}});
    }
    pass(marker, alive_);
}

BlockId Lifetimes::way_to(const llvm::BasicBlock& target, BlockId next) {
    llvm::BitVector left = alive_;
    left.reset(at_start_.at(&target));
    return left.none() || is_dead_end(target) ? next : ending(left, next);
}

BlockId Lifetimes::ending(const llvm::BitVector& locals, BlockId next) {
    for (const unsigned local : locals.set_bits()) {
        const auto [entry, is_new] = endings_.try_emplace({local, next});
        if (is_new) {
            entry->second = {frame_.builder().new_block(), frame_.builder().origin()};
        }
        next = entry->second.block;
    }
    return next;
}

void Lifetimes::finish() {
    Builder& builder = frame_.builder();
    for (const auto& [key, way] : endings_) {
        builder.set_origin(way.origin);
        builder.enter(way.block);
        builder.emit({.op = Op::local_end, .operands = {frame_.value(locals_[key.first])}});
        builder.jump(key.second);
    }
}

}  // namespace plait::frontend::cxx
