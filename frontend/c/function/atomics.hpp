#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/atomic_accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/c/function/wide_aggregates.hpp"

namespace plait::frontend {

/// C11's atomic operations, and GCC's __atomic and __sync builtins.
class Atomics {
public:
    Atomics(CurrentFunction& function, Evaluator& evaluator, Arithmetic& arithmetic,
            Accesses& accesses, AtomicAccesses& atomic_accesses, Lvalues& lvalues,
            WideAggregates& wide)
        : function_(function),
          evaluator_(evaluator),
          arithmetic_(arithmetic),
          accesses_(accesses),
          atomic_accesses_(atomic_accesses),
          lvalues_(lvalues),
          wide_(wide) {}

    /// A result that is an aggregate goes to `target`.
    Value operation(const clang::AtomicExpr* expression, const std::optional<Lvalue>& target = {});
    /// What reading and assigning an `_Atomic` aggregate do.
    void load_aggregate(const Lvalue& object, const Lvalue& target);
    void store_aggregate(const Lvalue& object, const Lvalue& source);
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
    WideAggregates& wide_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
