#pragma once

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/aggregates.hpp"
#include "frontend/c/function/atomic_accesses.hpp"
#include "frontend/c/function/calls.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

/// Expressions that are evaluated only for their effects.
class UnusedValues {
public:
    UnusedValues(CurrentFunction& function, Evaluator& evaluator, Sizes& sizes, Accesses& accesses,
                 AtomicAccesses& atomic_accesses, Calls& calls, Aggregates& aggregates)
        : function_(function),
          evaluator_(evaluator),
          sizes_(sizes),
          accesses_(accesses),
          atomic_accesses_(atomic_accesses),
          calls_(calls),
          aggregates_(aggregates) {}

    void discard(const clang::Expr* expression);

private:
    /// A read whose value is dropped. It can race, but the bits need not be defined.
    void read_in_vain(const Lvalue& lvalue);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Sizes& sizes_;
    Accesses& accesses_;
    AtomicAccesses& atomic_accesses_;
    Calls& calls_;
    Aggregates& aggregates_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
