#pragma once

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/atomics.hpp"
#include "frontend/c/function/calls.hpp"
#include "frontend/c/function/conditions.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/initialisers.hpp"
#include "frontend/c/function/sizes.hpp"
#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {

/// Expressions whose value is a struct, a union or an array, and so lives in memory.
class Aggregates {
public:
    Aggregates(CurrentFunction& function, Evaluator& evaluator, Sizes& sizes, Accesses& accesses,
               Variadics& variadics, Initialisers& initialisers, Atomics& atomics, Calls& calls,
               Conditions& conditions)
        : function_(function),
          evaluator_(evaluator),
          sizes_(sizes),
          accesses_(accesses),
          variadics_(variadics),
          initialisers_(initialisers),
          atomics_(atomics),
          calls_(calls),
          conditions_(conditions) {}

    /// Evaluates into an object that nothing else refers to yet.
    void lower_into(const Lvalue& target, const clang::Expr* expression);
    /// Evaluates, and returns where the value can be read for now.
    Value lower(const clang::Expr* expression);
    /// For an assignment whose value is not used.
    void assign(const clang::BinaryOperator* assignment);

private:
    /// The right side's value is at `source`.
    void assign_from(const clang::BinaryOperator* assignment, Value source);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Sizes& sizes_;
    Accesses& accesses_;
    Variadics& variadics_;
    Initialisers& initialisers_;
    Atomics& atomics_;
    Calls& calls_;
    Conditions& conditions_;
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
