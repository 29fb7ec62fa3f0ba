#pragma once

#include <optional>

#include "frontend/c/clang_ast.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// What an lvalue designates.
struct Lvalue {
    clang::QualType type;
    /// The address, which for a bit-field is its record's; or a register's variable.
    Value location;
    /// For a register: the one-bit variable that says whether it has been assigned.
    std::optional<Value> defined = {};
    const clang::FieldDecl* bit_field = nullptr;
    /// What an access is reported as: this expression if there is one, else `origin`.
    const clang::Expr* source = nullptr;
    Origin origin = 0;

    [[nodiscard]] bool is_register() const { return defined.has_value(); }
};

/// A scalar, or the address of an aggregate.
struct Operand {
    Value value;
    clang::QualType type;
};

}  // namespace plait::frontend
