#include "frontend/c/function/cleanups.hpp"

#include "runtime/library/include/plait/cleanup.h"

namespace plait::frontend {

void Cleanups::add(const clang::FunctionDecl* cleanup, const Lvalue& variable) {
    const std::optional<Value> record = push_handler(cleanup, variable);
    scopes_.defer([=, this] {
        if (record) {
            invoker_.call_model("__plait_cleanup_pop", {*record, constant(32, 0)}, 0);
        }
        run(cleanup, variable.location);
    });
}

std::optional<Value> Cleanups::push_handler(const clang::FunctionDecl* cleanup,
                                            const Lvalue& variable) {
    const Linker& linker = program_.linker();
    // The record of `pthread_cleanup_push` is on the stack of handlers anyway.
    if (!context_.getLangOpts().Exceptions || cleanup->getName() == "__plait_cleanup_leave" ||
        !(linker.program_mentions("pthread_exit") || linker.program_mentions("thrd_exit") ||
          linker.program_mentions("pthread_cancel"))) {
        return std::nullopt;
    }
    builder_.set_origin(variable.origin);
    if (is_aggregate(cleanup->getReturnType())) {
        builder_.refuse(
            "under -fexceptions, a cleanup function that returns a struct is not modelled; make it "
            "return void");
    }
    const Value record = scopes_.allocate(Scopes::Lifetime::declaration, sizeof(__plait_cleanup),
                                          alignof(__plait_cleanup));
    invoker_.call_model(
        "__plait_cleanup_push",
        {record, program_.function_address(cleanup, variable.origin), variable.location}, 0);
    return record;
}

void Cleanups::run(const clang::FunctionDecl* cleanup, Value address) {
    Call call{.callee = cleanup,
              .name = cleanup->getNameAsString(),
              .arguments = {{address, context_.VoidPtrTy}},
              .result_type = cleanup->getReturnType(),
              .uses_result = false};
    builder_.set_origin(
        builder_.module().derive_origin(builder_.origin(), SiteKind::call, call.name));
    function_.full_expression([&] {
        if (is_aggregate(call.result_type)) {
            call.result_address =
                scopes_.allocate(Scopes::Lifetime::full_expression, layout_.size(call.result_type),
                                 layout_.alignment(call.result_type));
        }
        invoker_.invoke(call);
    });
}

}  // namespace plait::frontend
