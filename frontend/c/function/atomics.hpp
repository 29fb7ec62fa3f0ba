#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/atomic_accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/lvalues.hpp"

namespace plait::frontend {

/// C11's atomic operations, and GCC's __atomic and __sync builtins.
class Atomics {
public:
    Atomics(CurrentFunction& function, Evaluator& evaluator, Arithmetic& arithmetic,
            Accesses& accesses, AtomicAccesses& atomic_accesses, Lvalues& lvalues)
        : function_(function),
          evaluator_(evaluator),
          arithmetic_(arithmetic),
          accesses_(accesses),
          atomic_accesses_(atomic_accesses),
          lvalues_(lvalues) {}

    /// The result is the object's bits, also for an aggregate.
    Value operation(const clang::AtomicExpr* expression);
    /// Nothing if `name` is not one of them.
    std::optional<Value> builtin(const clang::CallExpr* expression, llvm::StringRef name);

private:
    Value compare_exchange(const clang::AtomicExpr* expression, const Lvalue& object);
    Value fetch_and_modify(const Lvalue& object, llvm::StringRef name, Value operand,
                           plait_order order);
    std::optional<Value> sync_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    Value value_bits(const clang::Expr* expression, unsigned width);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Arithmetic& arithmetic_;
    Accesses& accesses_;
    AtomicAccesses& atomic_accesses_;
    Lvalues& lvalues_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
