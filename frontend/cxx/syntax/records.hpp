// What the syntax tree says of structs and classes, and Clang's code would not.
#pragma once

#include <cstdint>
#include <vector>

#include "frontend/c/clang_ast.hpp"

namespace plait::frontend::cxx {

/// Whether it is or holds a record of the program's that need not give each member a value.
bool may_be_partly_set(const clang::RecordDecl& record);

/// The ABI passes a small record as numbers, which cannot say that a member has no value. This has
/// Clang pass the address of a copy instead, if the program may leave a member unset. Every file
/// decides alike, and no type that a compiled model takes is changed. Returns whether it did.
bool pass_in_memory_if_partly_set(clang::RecordDecl& record);

/// Adjacent bit-fields, which are one memory location.
struct BitFieldRun {
    /// In bytes, from the start of the record.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

/// Those of two fields or more.
std::vector<BitFieldRun> bit_field_runs(const clang::RecordDecl& record);

}  // namespace plait::frontend::cxx
