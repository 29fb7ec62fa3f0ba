#pragma once

#include <string>
#include <vector>

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

/// C's conversions and operators, on operands that have been evaluated.
class Arithmetic {
public:
    Arithmetic(CurrentFunction& function, Sizes& sizes) : function_(function), sizes_(sizes) {}

    /// One bit.
    Value truth(Operand operand);
    Value convert(Operand operand, clang::QualType type);
    /// A comparison gives one bit.
    Value binary(clang::BinaryOperatorKind op, Operand left, Operand right);
    /// The offset in bytes of element `index`.
    Value scaled(Operand index, clang::QualType pointer);
    Value make_complex(Value real, Value imaginary);
    /// A pure function of the operands; see `PureFunction`.
    Value apply(const std::string& text, bool is_symbol, const std::vector<Operand>& operands,
                const NativeType& result, bool may_fault = false);

private:
    [[nodiscard]] bool traps(clang::BinaryOperatorKind op, clang::QualType type) const;
    Value pointer_arithmetic(clang::BinaryOperatorKind op, Operand left, Operand right);

    CurrentFunction& function_;
    Sizes& sizes_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
