#pragma once

#include <optional>
#include <vector>

#include "frontend/c/clang_ast.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Without `_Atomic`, qualifiers and typedefs.
clang::QualType plain(clang::QualType type);

/// An integer, pointer or real number that fits one IR value. Anything else lives in memory.
bool is_scalar(clang::QualType type);
bool is_aggregate(clang::QualType type);
bool is_signed(clang::QualType type);
/// Complex `float` and `double` count as floating scalars.
bool is_floating(clang::QualType type);
bool is_complex(clang::QualType type);
bool is_pointer(clang::QualType type);
ValueFormat format_of(clang::QualType type);
/// The scalar that a transparent union is passed as.
std::optional<clang::QualType> transparent_member(clang::QualType type);

/// The bytes through which a bit-field is accessed: C11's memory location, if that fits a value.
struct BitField {
    /// From the start of the record.
    std::uint64_t offset = 0;
    unsigned access_width = 0;
    unsigned shift = 0;
    unsigned width = 0;
    /// If the memory location is too large: its first byte, which each access touches as well, so
    /// that any two conflict.
    std::optional<std::uint64_t> shared_byte = {};

    [[nodiscard]] Value mask() const { return constant(access_width, low_bits(width) << shift); }
};

/// One step of an initialiser, after the whole object has been zeroed.
struct InitialiserStep {
    /// Of the enclosing record, for a bit-field.
    std::uint64_t offset = 0;
    clang::QualType type;
    const clang::FieldDecl* bit_field = nullptr;
    /// A scalar, a string literal or an aggregate; null to zero what an earlier step has set.
    /// A list here is one that is not modelled. The steps of a range designator share their value.
    const clang::Expr* value = nullptr;
};

/// An expression that is evaluated where a variably modified type is written.
struct TypeOperand {
    const clang::Expr* expression = nullptr;
    /// Of an array; otherwise it is the operand of `typeof`.
    bool is_length = true;
};

/// How one translation unit lays out its types.
class Layout {
public:
    explicit Layout(const clang::ASTContext& context) : context_(context) {}

    /// Of a scalar's value; `_Bool` has 8 bits, and x87's `long double` 80.
    [[nodiscard]] unsigned width(clang::QualType type) const;
    /// Of an access to a scalar.
    [[nodiscard]] unsigned stored_width(clang::QualType type) const;
    /// For a type of constant size. As in GNU C, `void` and functions have size 1.
    [[nodiscard]] std::uint64_t size(clang::QualType type) const;
    [[nodiscard]] unsigned alignment(clang::QualType type) const;
    [[nodiscard]] NativeType native_type(clang::QualType type) const;
    [[nodiscard]] BitField bit_field(const clang::FieldDecl* field) const;
    /// The bits of an object that every value sets: no padding, and in a union only what its
    /// members have in common. The object begins at bit `position` of the mask, or before it.
    [[nodiscard]] Bits value_mask(clang::QualType type, std::int64_t position = 0) const;
    [[nodiscard]] std::vector<InitialiserStep> initialiser_steps(
        const clang::Expr* initialiser) const;
    /// Stops at a typedef, whose operands were evaluated where it was declared.
    [[nodiscard]] std::vector<TypeOperand> operands_of(clang::QualType type) const;
    /// The value of a constant integer or real expression.
    [[nodiscard]] std::optional<Value> number(const clang::Expr* expression) const;

private:
    void add_steps(InitialiserStep step, bool overwrites,
                   std::vector<InitialiserStep>& steps) const;
    void add_list_steps(const InitialiserStep& step, const clang::InitListExpr* list,
                        bool overwrites, std::vector<InitialiserStep>& steps) const;

    const clang::ASTContext& context_;
};

/// Without parentheses, `_Generic`, `__extension__` and Clang's own wrappers.
const clang::Expr* unwrapped(const clang::Expr* expression);

Value to_constant(const llvm::APInt& number, unsigned width, bool sign_extends);

}  // namespace plait::frontend
