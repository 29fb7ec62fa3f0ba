#include "frontend/c/function/sizes.hpp"

#include "frontend/common/bit_builtins.hpp"

namespace plait::frontend {

using clang::Expr;

using clang::QualType;

void Sizes::capture(QualType type) {
    for (const auto& [expression, is_length] : layout_.operands_of(type)) {
        if (!is_length) {
            evaluator_.discard(expression);
            continue;
        }
        const Value length = builder_.resize(evaluator_.scalar(expression), address_width,
                                             is_signed(expression->getType()));
        builder_.fail_if(builder_.binary(PLAIT_SLT, length, 0), PLAIT_FAIL_CRASH,
                         "a variable-length array has a negative length");
        array_lengths_[expression] = length;
    }
}

void Sizes::capture_parameter(const clang::ParmVarDecl* parameter) {
    // The outermost length makes no array, so it may be anything.
    if (const auto* array = context_.getAsVariableArrayType(parameter->getOriginalType());
        array != nullptr && array->getSizeExpr() != nullptr) {
        evaluator_.discard(array->getSizeExpr());
    }
    capture(parameter->getType());
}

Value Sizes::size_of(QualType type) {
    const clang::VariableArrayType* array = context_.getAsVariableArrayType(type);
    if (array == nullptr) {
        return word(layout_.size(type));
    }
    const Value length = length_of(array);
    return builder_.binary(PLAIT_MUL, length, size_of(array->getElementType()));
}

Value Sizes::size_of_new_object(QualType type) {
    const clang::VariableArrayType* array = context_.getAsVariableArrayType(type);
    if (array == nullptr) {
        return size_of(type);
    }
    const Value length = length_of(array);
    const Value element = size_of_new_object(array->getElementType());
    const Value wraps =
        element.is_constant() && !element.is(0)
            ? builder_.binary(PLAIT_ULT,
                              word(UINT64_MAX / static_cast<std::uint64_t>(element.bits)), length)
            : with_overflow_check(builder_, PLAIT_MUL, {length, false}, {element, false},
                                  address_width, false)
                  .overflows;
    builder_.fail_if(wraps, PLAIT_FAIL_CRASH,
                     "a variable-length array's size does not fit in size_t");
    return builder_.binary(PLAIT_MUL, length, element);
}

Value Sizes::length_of(const clang::VariableArrayType* array) {
    const Expr* length = array->getSizeExpr();
    const auto captured = array_lengths_.find(length);
    const Value count =
        captured != array_lengths_.end()
            ? captured->second
            : function_.refuse(
                  length != nullptr ? length : declaration_->getBody(),
                  "this array's length is not known here; name its type with a typedef");
    return builder_.resize(count, address_width);
}

}  // namespace plait::frontend
