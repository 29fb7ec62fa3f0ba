#pragma once

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/lvalue.hpp"

namespace plait::frontend {

/// Reads and writes what an lvalue designates: a register, a bit-field or bytes in memory.
class Accesses {
public:
    explicit Accesses(CurrentFunction& function) : function_(function) {}

    Lvalue temporary(const clang::Expr* source,
                     Scopes::Lifetime lifetime = Scopes::Lifetime::full_expression);
    Value address_of(const Lvalue& lvalue);
    /// The next instructions are reported as accesses of `lvalue`.
    void move_to(const Lvalue& lvalue);
    Value load(const Lvalue& lvalue);
    /// A read of a scalar in memory that can race, but whose bits need not be defined.
    void touch(const Lvalue& lvalue);
    /// Returns the value as stored, which a bit-field may have cut.
    Value store(const Lvalue& lvalue, Value value);
    /// Padding need not be initialised, but it takes part in a comparison.
    Value read_bits(const Lvalue& lvalue, unsigned width);
    void write_bits(const Lvalue& lvalue, Value bits);

private:
    [[nodiscard]] bool is_whole_volatile(const Lvalue& lvalue) const;
    /// Follows `move_to`. `synchronising` is acquire for a load, and release for a store.
    plait_order order_of(const Lvalue& lvalue, plait_order synchronising);
    /// The bits of `mask` must be defined.
    Value load_bits(Value record, const BitField& field, Value mask);

    CurrentFunction& function_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();
};

}  // namespace plait::frontend
