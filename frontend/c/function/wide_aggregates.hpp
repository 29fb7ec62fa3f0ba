#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/common/wide_atomics.hpp"

namespace plait::frontend {

/// Atomic operations on structs, unions and arrays of more than 16 bytes.
class WideAggregates {
public:
    WideAggregates(CurrentFunction& function, Evaluator& evaluator, Accesses& accesses,
                   Lvalues& lvalues)
        : function_(function), evaluator_(evaluator), accesses_(accesses), lvalues_(lvalues) {}

    [[nodiscard]] bool is_wide(clang::QualType type) const;
    /// A value that is an aggregate goes to `target`; any other is returned.
    Value operation(const clang::AtomicExpr* expression, llvm::StringRef name, const Lvalue& object,
                    const std::optional<Lvalue>& target);
    /// What the operators of `_Atomic` do.
    void load(const Lvalue& object, const Lvalue& target);
    void store(const Lvalue& object, const Lvalue& source);

private:
    using Pieces = WideAtomic::Pieces;

    Value compare_exchange(const clang::AtomicExpr* expression, const Lvalue& object);
    [[nodiscard]] Pieces masks_of(const Lvalue& object) const;
    Pieces variables_for(const Lvalue& object);
    WideAtomic wide_atomic(const Lvalue& object);
    /// The value of an operand, or what it points to, with the size and padding of `object`.
    Pieces operand(const clang::Expr* expression, bool by_pointer, const Lvalue& object);
    Pieces read(const Lvalue& source, const Lvalue& object);
    void write(const Lvalue& target, const Pieces& pieces);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Accesses& accesses_;
    Lvalues& lvalues_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
