#include "frontend/c/function/sizes.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::QualType;

void Sizes::capture(QualType type) {
    // A typedef's sizes were captured where it was declared.
    while (type->isVariablyModifiedType() &&
           !isa<clang::TypedefType, clang::TypeOfExprType>(type)) {
        const clang::Type* outer = type.getTypePtr();
        if (const auto* array = dyn_cast<clang::VariableArrayType>(outer);
            array != nullptr && array->getSizeExpr() != nullptr) {
            const Expr* length = array->getSizeExpr();
            const Value value = builder_.resize(evaluator_.scalar(length), address_width,
                                                is_signed(length->getType()));
            builder_.fail_if(builder_.binary(PLAIT_SLT, value, 0), PLAIT_FAIL_CRASH,
                             "a variable-length array has a negative length");
            array_lengths_[length] = value;
        }
        if (const auto* array = dyn_cast<clang::ArrayType>(outer)) {
            type = array->getElementType();
        } else if (const auto* pointer = dyn_cast<clang::PointerType>(outer)) {
            type = pointer->getPointeeType();
        } else if (outer->isCanonicalUnqualified() ||
                   isa<clang::FunctionType, clang::AtomicType>(outer) ||
                   isa<clang::DeducedType>(outer)) {
            return;
        } else {
            type = type.getSingleStepDesugaredType(context_);
        }
    }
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
