#include "frontend/c/function/calls.hpp"

#include "frontend/common/library_names.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::QualType;
using llvm::is_contained;
using llvm::StringRef;

Value Calls::lower(const clang::CallExpr* expression, std::optional<Value> result_address,
                   bool uses_result) {
    Call call{.callee = expression->getDirectCallee(),
              .result_type = expression->getType(),
              .result_address = result_address,
              .uses_result = uses_result};
    const Value no_result = constant(layout_.width(call.result_type), 0);
    std::vector<unsigned> dropped;
    if (call.callee == nullptr) {
        const QualType pointer = expression->getCallee()->getType();
        call.pointer = evaluator_.scalar(expression->getCallee());
        call.type = pointer->getPointeeType()->castAs<clang::FunctionType>();
        call.name = spelling(expression->getCallee(), context_);
    } else {
        const StringRef name = call.callee->getName();
        function_.move_to(expression->getExprLoc(), SiteKind::call, name.str());
        if (const std::optional<Value> result = builtins_.lower(expression, name)) {
            return *result;
        }
        // The other arguments name the file and line, which must not reach the fingerprint.
        const auto* text =
            name == "__assert_fail" && expression->getNumArgs() > 0
                ? dyn_cast<clang::StringLiteral>(expression->getArg(0)->IgnoreParenCasts())
                : nullptr;
        if (text != nullptr) {
            function_.move_to(expression->getExprLoc(), SiteKind::failure,
                              "assertion failed: " + text->getBytes().str());
            builder_.fail(PLAIT_FAIL_ASSERTION, builder_.module().origins.back().text);
            return no_result;
        }
        LibraryCall plain_call = library_call(name, expression->getNumArgs());
        const bool is_renamed =
            call.callee->getBuiltinID() != 0 ||
            (!call.callee->isDefined() &&
             function_.program().linker().resolve_in_program(call.callee, name.str()) == nullptr);
        call.name = is_renamed ? plain_call.name : name.str();
        dropped = is_renamed ? plain_call.dropped : dropped;
        call.type = call.callee->getType()->castAs<clang::FunctionType>();
    }
    // The copies of aggregates are the callee's parameters, so they end when it returns.
    const Scopes::Id copies = scopes_.open(Scopes::Kind::declaration);
    for (unsigned i = 0; i < expression->getNumArgs(); ++i) {
        const Operand operand = argument(expression->getArg(i));
        if (!is_contained(dropped, i)) {
            call.arguments.push_back(operand);
        }
    }
    function_.move_to(expression->getExprLoc(), SiteKind::call, call.name);
    function_.describe_call(expression);
    const Value result = invoker_.invoke(call);
    if (call.type->getNoReturnAttr() || (call.callee != nullptr && call.callee->isNoReturn())) {
        builder_.stop();
    }
    scopes_.close(copies);
    return is_scalar(call.result_type) ? result : no_result;
}

Operand Calls::argument(const Expr* expression) {
    if (!is_aggregate(expression->getType())) {
        return {evaluator_.scalar(expression), expression->getType()};
    }
    const QualType type = expression->getType();
    function_.move_to(expression->getExprLoc(), SiteKind::object, spelling(expression, context_));
    const Lvalue copy{
        .type = plain(type),
        .location = scopes_.allocate_here(word(layout_.size(type)), layout_.alignment(type)),
        .source = expression};
    evaluator_.aggregate_into(copy, expression);
    if (const std::optional<QualType> member = transparent_member(copy.type)) {
        return {accesses_.load({.type = *member, .location = copy.location, .source = expression}),
                *member};
    }
    return {copy.location, copy.type};
}

}  // namespace plait::frontend
