#include "frontend/c/function/sizes.hpp"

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
    const Expr* length = array->getSizeExpr();
    const auto captured = array_lengths_.find(length);
    const Value count =
        captured != array_lengths_.end()
            ? captured->second
            : function_.refuse(
                  length != nullptr ? length : declaration_->getBody(),
                  "this array's length is not known here; name its type with a typedef");
    return builder_.binary(PLAIT_MUL, builder_.resize(count, address_width),
                           size_of(array->getElementType()));
}

}  // namespace plait::frontend
