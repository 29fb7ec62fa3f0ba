// How values of LLVM's types are held: as one integer for each scalar in them.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {

/// Lowering makes a refusal of it, for the runs that get there.
class NotModelled : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A small vector counts as a scalar, since Clang passes two floats as one. Throws NotModelled.
unsigned width_of(const llvm::Type* type);

struct ScalarPart {
    llvm::Type* type = nullptr;
    std::uint64_t offset = 0;
};

/// None for `void`.
std::vector<ScalarPart> scalars_in(llvm::Type* type, const llvm::DataLayout& layout);
/// Of all its scalars in one integer, each at its offset.
unsigned packed_width(llvm::Type* type, const llvm::DataLayout& layout);

NativeType native_type(const llvm::Type* type, bool is_signed = true);

}  // namespace plait::frontend::cxx
