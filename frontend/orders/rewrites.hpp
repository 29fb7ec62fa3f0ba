// For each way to write an atomic operation, the way to write it with another order.
#pragma once

#include "frontend/orders/operations.hpp"
#include "frontend/orders/source_text.hpp"

namespace plait::frontend {

/// Where an expression stands.
struct Surroundings {
    const clang::Stmt* parent = nullptr;
    bool uses_value = true;
    /// How many expressions and statements are around it.
    int depth = 0;
};

/// `argument` is the constant `order` that `operation` is given, perhaps by default, or by a macro
/// of <stdatomic.h> that has no such parameter.
Rewrite rewrite_argument(const SourceText& text, const clang::Expr* operation,
                         const clang::Expr* argument, runtime::MemoryOrder order, OrderRole role,
                         const Surroundings& around);

/// `call` is of a function of <atomic> that has a twin with `_explicit` in its name.
Rewrite rewrite_call(const SourceText& text, const clang::Expr* call, OrderRole role,
                     const Surroundings& around);

Rewrite rewrite_operator(const SourceText& text, const clang::Expr* operation,
                         const AtomicOperator& access, const Surroundings& around);

/// Takes away the line, if `call` is all that it has.
std::optional<Splice> removal_of(const SourceText& text, const clang::Expr* call);

/// `statement` is in a block.
Rewrite fence_before(const SourceText& text, const clang::Stmt* statement);

}  // namespace plait::frontend
