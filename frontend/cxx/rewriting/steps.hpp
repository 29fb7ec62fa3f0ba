// The steps by which `Rewriter` makes one function ready for lowering, in their order.
// None moves, merges or drops an access to memory whose address another function can have.
#pragma once

#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

/// Gives calls and variadic functions the conventions of plait's C lowering.
void adapt_calls(llvm::Function& function);

/// These tell bit-fields and copies from other accesses, by the shapes that Clang gives them.
void classify_bit_fields(llvm::Function& function);
void classify_accesses(llvm::Function& function);

/// Checks divisions, shifts, subscripts, orders, sizes of arrays and `nonnull`, and makes all else
/// wrap, before LLVM can take any for undefined.
void check_arithmetic(llvm::Function& function);

/// These add the lifetimes that Clang does not mark: of the locals that a jump can skip, and of the
/// objects that are passed by value.
void mark_skipped_locals(llvm::Function& function);
void mark_arguments(llvm::Function& function);
/// Whether Clang has made this object for a parameter.
bool is_copy_for_call(const llvm::Value& address);

/// Replaces each `alloca` by markers. With `outlives_call`, the outermost variables get no end.
void mark_locals(llvm::Function& function, bool outlives_call);

/// Keeps in registers the locals that are only loaded, stored and copied at fixed offsets. Returns
/// whether there were any. With `shows`, a debug record follows each store to a whole variable.
bool promote_locals(llvm::Function& function, bool shows);

/// Folds constants, and drops dead arithmetic and dead blocks.
void tidy(llvm::Function& function);

}  // namespace plait::frontend::cxx
