#pragma once

#include <map>

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"

namespace plait::frontend {

/// The sizes of types. A variable-length array keeps the length that it had where it was declared.
class Sizes {
public:
    Sizes(CurrentFunction& function, Evaluator& evaluator)
        : function_(function), evaluator_(evaluator) {}

    /// Evaluates the lengths of the arrays in a type, where it is written.
    void capture(clang::QualType type);
    void capture_parameter(const clang::ParmVarDecl* parameter);
    Value size_of(clang::QualType type);
    /// As `size_of`, behind a failure if the size wraps around.
    Value size_of_new_object(clang::QualType type);

private:
    Value length_of(const clang::VariableArrayType* array);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    const clang::FunctionDecl* declaration_ = function_.declaration();
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();

    std::map<const clang::Expr*, Value> array_lengths_;
};

}  // namespace plait::frontend
