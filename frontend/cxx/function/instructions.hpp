// Lowers the instructions that stay within a block. Each function here may throw NotModelled.
#pragma once

#include <functional>

#include "frontend/cxx/function/frame.hpp"

namespace plait::frontend::cxx {

plait_operator integer_operator(unsigned opcode);
/// `condition ? first : second`, with no branch.
Value blend(Builder& builder, Value condition, Value first, Value second);

/// What computes from its operands alone.
void lower_computation(Frame& frame, llvm::Instruction& instruction);
void lower_address(Frame& frame, llvm::GetElementPtrInst& address);
/// A load, a store, a read-modify-write or a fence.
void lower_access(Frame& frame, llvm::Instruction& access);
/// Returns false unless it is libatomic's function for an object of any size.
bool lower_wide_atomic(Frame& frame, llvm::CallBase& call, llvm::StringRef name);
/// `variadics` is the buffer of the function's variadic arguments.
void lower_intrinsic(Frame& frame, llvm::IntrinsicInst& call, Value variadics);
/// `jump` leaves for a label of `asm goto`.
void lower_inline_assembly(Frame& frame, llvm::CallBase& call,
                           const std::function<void(llvm::BasicBlock*)>& jump);
/// All but the test for an exception.
void lower_call(Frame& frame, llvm::CallBase& call);

/// Calls `text` natively, which is a symbol or else an expression over `a0`, `a1`, ...
Value apply_natively(Frame& frame, PureFunction pure, llvm::ArrayRef<llvm::Value*> arguments,
                     bool is_signed = true);

}  // namespace plait::frontend::cxx
