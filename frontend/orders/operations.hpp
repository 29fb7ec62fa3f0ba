// Tells which expressions of C and C++ are atomic operations.
#pragma once

#include <optional>
#include <string>

#include "frontend/c/clang_ast.hpp"
#include "frontend/orders/knob.hpp"

namespace plait::frontend {

/// A call of a builtin, or of a function or member of <atomic>.
struct AtomicCall {
    OrderRole role = OrderRole::update;
    /// As the user might write it; empty for a fence.
    std::string object = {};
    /// Null if the function has no such parameter, as `std::atomic_load` has not.
    const clang::Expr* order = nullptr;
    const clang::Expr* failure_order = nullptr;
    bool is_exchange = false;
};

/// An access that the source writes as an operator, or as the object's name alone.
struct AtomicOperator {
    OrderRole role = OrderRole::load;
    const clang::Expr* object = nullptr;
    /// The right-hand side, if there is one.
    const clang::Expr* value = nullptr;
    /// What the object holds.
    clang::QualType type = {};
    /// The function that does the same, such as "fetch_add"; empty if there is none.
    llvm::StringRef function = {};
    bool is_prefix = false;
};

std::optional<AtomicCall> atomic_call(const clang::Expr* expression,
                                      const clang::ASTContext& context);
std::optional<AtomicOperator> atomic_operator(const clang::Expr* expression);

}  // namespace plait::frontend
