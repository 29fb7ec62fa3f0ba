// Types, as the debug information has them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {

/// Without typedefs and qualifiers; null for `void`.
const llvm::DIType* bare(const llvm::DIType* type);
std::uint64_t size_of(const llvm::DIType* type);
/// Null unless it is a pointer or a reference to something.
const llvm::DIType* pointee_of(const llvm::DIType* type);
/// Null unless it is a struct, a class or a union.
const llvm::DICompositeType* as_record(const llvm::DIType* type);
const llvm::DICompositeType* as_array(const llvm::DIType* type);
/// Outermost first; 0 for one that is not a constant.
std::vector<std::uint64_t> lengths_of(const llvm::DICompositeType& array);
/// The data members and the bases that are not virtual.
std::vector<const llvm::DIDerivedType*> members_of(const llvm::DICompositeType& record);
/// The first scalar in it.
const llvm::DIType* first_scalar(const llvm::DIType* type);
ValueFormat format_of(const llvm::DIType* type);
/// Which of 128 bits every value of the type defines, if it starts at the bit `start` of them.
Bits value_mask(const llvm::DIType* type, std::int64_t start = 0);

class Shapes {
public:
    std::shared_ptr<const Shape> of(const llvm::DIType* type);

private:
    void add_members(const llvm::DICompositeType& record, Shape& shape);

    std::map<const llvm::DIType*, std::shared_ptr<const Shape>> shapes_;
};

}  // namespace plait::frontend::cxx
