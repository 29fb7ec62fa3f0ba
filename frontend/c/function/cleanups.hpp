#pragma once

#include <optional>

#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/invoker.hpp"

namespace plait::frontend {

/// The `cleanup` attribute. Under -fexceptions `pthread_exit` runs such functions too, so they join
/// the thread's stack of `pthread_cleanup_push` handlers.
class Cleanups {
public:
    Cleanups(CurrentFunction& function, Invoker& invoker)
        : function_(function), invoker_(invoker) {}

    /// Calls `cleanup` with the variable's address on every way out of the current block.
    void add(const clang::FunctionDecl* cleanup, const Lvalue& variable);

private:
    /// Returns the address of the handler's record, if the frame can be unwound.
    std::optional<Value> push_handler(const clang::FunctionDecl* cleanup, const Lvalue& variable);
    void run(const clang::FunctionDecl* cleanup, Value address);

    CurrentFunction& function_;
    Invoker& invoker_;
    ProgramLowering& program_ = function_.program();
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();
};

}  // namespace plait::frontend
