#pragma once

#include <optional>

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"

namespace plait::frontend {

/// Variadic arguments lie in a buffer whose address follows the fixed ones, and a `va_list` is a
/// cursor into it.
class Variadics {
public:
    Variadics(CurrentFunction& function, Evaluator& evaluator)
        : function_(function), evaluator_(evaluator) {}

    /// Returns the buffer's address.
    Value pack(llvm::ArrayRef<Operand> arguments);
    /// Takes the next parameter as the buffer.
    void receive();
    /// Returns the address of the next variadic argument.
    Value next(const clang::VAArgExpr* expression);
    /// `va_start`, `va_copy` and `va_end`; nothing for any other name.
    std::optional<Value> builtin(const clang::CallExpr* expression, llvm::StringRef name);

private:
    CurrentFunction& function_;
    Evaluator& evaluator_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();

    Value buffer_;
};

}  // namespace plait::frontend
