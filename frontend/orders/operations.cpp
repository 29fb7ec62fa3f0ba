#include "frontend/orders/operations.hpp"

#include <clang/AST/ExprCXX.h>

#include <vector>

#include "frontend/c/program.hpp"

namespace plait::frontend {
namespace {

using clang::dyn_cast;
using clang::Expr;
using llvm::StringRef;

std::string pointee_text(const Expr* pointer, const clang::ASTContext& context) {
    pointer = pointer->IgnoreParenImpCasts();
    const auto* address = dyn_cast<clang::UnaryOperator>(pointer);
    if (address == nullptr || address->getOpcode() != clang::UO_AddrOf) {
        return (pointer->getType()->isPointerType() ? "*" : "") + spelling(pointer, context);
    }
    const Expr* object = address->getSubExpr()->IgnoreParens();
    // Clang's header reaches into an `atomic_flag`.
    const auto* member = dyn_cast<clang::MemberExpr>(object);
    return member != nullptr && member->getMemberDecl()->getNameAsString() == "_Value"
               ? pointee_text(member->getBase(), context)
               : spelling(object, context);
}

/// `name` is that of a builtin, a function or a member.
std::optional<OrderRole> role_by_name(StringRef name) {
    name.consume_back("_explicit");
    if (name.ends_with("thread_fence")) {
        return OrderRole::fence;
    }
    if (name.contains("load") || name.ends_with("test") || name.ends_with("wait")) {
        return OrderRole::load;
    }
    if (name.contains("store") || name.ends_with("clear")) {
        return OrderRole::store;
    }
    return name.contains("exchange") || name.contains("fetch") || name.ends_with("test_and_set")
               ? std::optional(OrderRole::update)
               : std::nullopt;
}

/// A function of <atomic>, or a member of one of its classes.
bool is_standard_atomic(const clang::FunctionDecl* callee) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
    const clang::NamedDecl* named = callee;
    if (method != nullptr) {
        named = method->getParent();
    }
    return named->isInStdNamespace() && named->getIdentifier() != nullptr &&
           named->getName().ltrim('_').starts_with("atomic");
}

bool is_order(const Expr* argument) {
    const clang::TagDecl* type = argument->getType()->getAsTagDecl();
    return type != nullptr && type->getIdentifier() != nullptr && type->getName() == "memory_order";
}

StringRef function_for(clang::OverloadedOperatorKind kind) {
    switch (kind) {
        case clang::OO_Equal: return "store";
        case clang::OO_PlusPlus:
        case clang::OO_PlusEqual: return "fetch_add";
        case clang::OO_MinusMinus:
        case clang::OO_MinusEqual: return "fetch_sub";
        case clang::OO_AmpEqual: return "fetch_and";
        case clang::OO_PipeEqual: return "fetch_or";
        case clang::OO_CaretEqual: return "fetch_xor";
        default: return "";
    }
}

std::optional<AtomicOperator> standard_operator(const clang::CallExpr* call) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr || !is_standard_atomic(callee)) {
        return std::nullopt;
    }
    if (const auto* conversion = dyn_cast<clang::CXXMemberCallExpr>(call);
        conversion != nullptr && clang::isa<clang::CXXConversionDecl>(callee)) {
        const Expr* object = conversion->getImplicitObjectArgument()->IgnoreImpCasts();
        const bool is_named = object->getEndLoc() != call->getEndLoc();
        return AtomicOperator{OrderRole::load, object, nullptr, call->getType(),
                              is_named ? "" : "load"};
    }
    const auto* operation = dyn_cast<clang::CXXOperatorCallExpr>(call);
    if (operation == nullptr) {
        return std::nullopt;
    }
    const clang::OverloadedOperatorKind kind = operation->getOperator();
    return AtomicOperator{kind == clang::OO_Equal ? OrderRole::store : OrderRole::update,
                          call->getArg(0)->IgnoreImpCasts(),
                          operation->isAssignmentOp() ? call->getArg(1) : nullptr,
                          call->getType(),
                          function_for(kind),
                          call->getNumArgs() == 1};
}

}  // namespace

std::optional<AtomicCall> atomic_call(const Expr* expression, const clang::ASTContext& context) {
    if (const auto* atomic = dyn_cast<clang::AtomicExpr>(expression)) {
        const std::optional<OrderRole> role = role_by_name(atomic->getOpAsString());
        return role ? std::optional(AtomicCall{
                          *role, pointee_text(atomic->getPtr(), context), atomic->getOrder(),
                          atomic->isCmpXChg() ? atomic->getOrderFail() : nullptr,
                          atomic->isCmpXChg()})
                    : std::nullopt;
    }
    const auto* call = dyn_cast<clang::CallExpr>(expression);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->getIdentifier() == nullptr) {
        return std::nullopt;
    }
    const StringRef name = callee->getName();
    const bool is_builtin = callee->getBuiltinID() != 0 && name.contains("_atomic_");
    const std::optional<OrderRole> role = role_by_name(name);
    const auto* member = dyn_cast<clang::CXXMemberCallExpr>(call);
    if (!role || !(is_builtin || is_standard_atomic(callee)) ||
        (member == nullptr && call->getNumArgs() == 0)) {
        return std::nullopt;
    }
    std::vector<const Expr*> orders;
    for (const Expr* argument : call->arguments()) {
        if (is_builtin ? argument == call->getArg(call->getNumArgs() - 1) : is_order(argument)) {
            orders.push_back(argument);
        }
    }
    orders.resize(2);
    const Expr* object = member != nullptr ? member->getImplicitObjectArgument() : call->getArg(0);
    return AtomicCall{*role, role == OrderRole::fence ? "" : pointee_text(object, context),
                      orders[0], orders[1], name.contains("compare_exchange")};
}

std::optional<AtomicOperator> atomic_operator(const Expr* expression) {
    if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
        return standard_operator(call);
    }
    const auto* cast = dyn_cast<clang::ImplicitCastExpr>(expression);
    const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
    const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
    AtomicOperator found;
    if (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue) {
        found = {.object = cast->getSubExpr(), .function = "load"};
    } else if (binary != nullptr && binary->isAssignmentOp()) {
        found = {.role = binary->isCompoundAssignmentOp() ? OrderRole::update : OrderRole::store,
                 .object = binary->getLHS(),
                 .value = binary->getRHS(),
                 .function = function_for(
                     clang::BinaryOperator::getOverloadedOperator(binary->getOpcode()))};
    } else if (unary != nullptr && unary->isIncrementDecrementOp()) {
        found = {.role = OrderRole::update,
                 .object = unary->getSubExpr(),
                 .function = unary->isIncrementOp() ? "fetch_add" : "fetch_sub",
                 .is_prefix = unary->isPrefix()};
    }
    if (found.object == nullptr || !found.object->getType()->isAtomicType()) {
        return std::nullopt;
    }
    found.type = found.object->getType().getAtomicUnqualifiedType();
    // GCC's functions do not scale what they add to a pointer.
    const bool is_integer = found.type->isIntegerType() && !found.type->isBooleanType() &&
                            (found.value == nullptr || found.value->getType()->isIntegerType());
    if ((found.role == OrderRole::update && !is_integer) ||
        found.object->getType().isConstQualified()) {
        found.function = "";
    }
    return found;
}

}  // namespace plait::frontend
