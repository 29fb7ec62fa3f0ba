#include "frontend/c/function/routes.hpp"

#include <utility>

#include "frontend/c/types.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::dyn_cast_or_null;
using clang::Expr;
using clang::QualType;
using clang::VarDecl;

namespace {

/// Ends the route of `int *p = p;` too.
constexpr unsigned longest_route = 48;

const VarDecl* local_named_by(const Expr* expression) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParens());
    const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable != nullptr && variable->hasLocalStorage() ? variable : nullptr;
}

/// Empty for a macro's temporary, which the reader has never seen.
std::string visible_name(const VarDecl* variable) {
    return variable != nullptr && !variable->getLocation().isMacroID() ? variable->getNameAsString()
                                                                       : "";
}

void lengthen(Route& route, std::uint64_t bytes) {
    if (route.from_start) {
        route.from_start = static_cast<std::int64_t>(*route.from_start + bytes);
    }
}

}  // namespace

Routes::Routes(const clang::FunctionDecl* function, Shapes& shapes)
    : context_(function->getASTContext()), shapes_(shapes) {
    for (const VarDecl* parameter : function->parameters()) {
        locals_[parameter].writes = 1;
    }
    survey(function->getBody());
}

void Routes::survey(const clang::Stmt* statement) {
    if (statement == nullptr) {
        return;
    }
    if (const auto* read = dyn_cast<clang::ImplicitCastExpr>(statement);
        read != nullptr && read->getCastKind() == clang::CK_LValueToRValue &&
        local_named_by(read->getSubExpr()) != nullptr) {
        return;
    }
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(statement)) {
        if (const VarDecl* variable = local_named_by(name)) {
            ++locals_[variable].writes;
        }
    } else if (const auto* operation = dyn_cast<clang::BinaryOperator>(statement);
               operation != nullptr && operation->getOpcode() == clang::BO_Assign) {
        note_assignment({operation->getType(), local_named_by(operation->getLHS())},
                        operation->getRHS());
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (variable != nullptr && variable->hasLocalStorage() && variable->hasInit()) {
                ++locals_[variable].writes;
                note_assignment({variable->getType(), variable}, variable->getInit());
            }
        }
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement);
               exit != nullptr && exit->getRetValue() != nullptr) {
        const Expr* value = exit->getRetValue()->IgnoreParenCasts();
        const VarDecl* variable = local_named_by(value);
        returned_.insert(variable != nullptr ? static_cast<const void*>(variable) : value);
        receivers_.try_emplace(value, Receiver{exit->getRetValue()->getType()});
    }
    for (const clang::Stmt* child : statement->children()) {
        survey(child);
    }
}

void Routes::note_assignment(const Receiver& receiver, const Expr* value) {
    if (receiver.variable != nullptr) {
        locals_[receiver.variable].value = value;
    }
    if (const auto* call = dyn_cast<clang::CallExpr>(value->IgnoreParenCasts())) {
        receivers_[call] = receiver;
    }
}

bool Routes::is_steady(const VarDecl* variable) const {
    return variable != nullptr && locals_.lookup(variable).writes == 1;
}

std::shared_ptr<const Operands> Routes::of_lvalue(const Expr* lvalue) {
    Operands operands;
    Route& route = operands.memory.emplace();
    const std::shared_ptr<const Shape> shape = shapes_.of(lvalue->getType(), context_);
    operands.size = shape != nullptr ? shape->size : 0;
    operands.pointee = shapes_.of_pointee(lvalue->getType(), context_);
    if (const clang::FieldDecl* field = lvalue->getSourceBitField()) {
        const BitField bits = Layout(context_).bit_field(field);
        operands.size = bits.shared_byte ? 0 : bits.access_width / 8;
    }
    bool is_indexed = false;
    const Expr* pointer = follow_lvalue(lvalue, route, is_indexed);
    follow(pointer, route, is_indexed);
    return std::make_shared<const Operands>(std::move(operands));
}

std::shared_ptr<const Operands> Routes::of_pointee(const Expr* pointer) {
    Operands operands;
    if (const std::shared_ptr<const Shape> shape =
            shapes_.of_pointee(pointer->getType(), context_)) {
        operands.size = shape->size;
        operands.pointee =
            shapes_.of_pointee(plain(pointer->getType())->getPointeeType(), context_);
    }
    follow(pointer, operands.memory.emplace(), false);
    return std::make_shared<const Operands>(std::move(operands));
}

std::shared_ptr<const Operands> Routes::of_call(const clang::CallExpr* call) {
    Operands operands;
    for (const Expr* argument : call->arguments()) {
        follow(argument, operands.arguments.emplace_back(), false);
    }
    const Receiver receiver = receivers_.lookup(call);
    operands.pointee =
        shapes_.of_pointee(receiver.type.isNull() ? call->getType() : receiver.type, context_);
    operands.receiver = visible_name(receiver.variable);
    operands.is_returned = returned_.contains(static_cast<const Expr*>(call)) ||
                           (is_steady(receiver.variable) && returned_.contains(receiver.variable));
    return std::make_shared<const Operands>(std::move(operands));
}

void Routes::follow(const Expr* pointer, Route& route, bool is_indexed) {
    for (unsigned length = 0; pointer != nullptr && length < longest_route; ++length) {
        pointer = unwrapped(pointer);
        const auto* conversion = dyn_cast<clang::CastExpr>(pointer);
        const bool is_read =
            conversion != nullptr && conversion->getCastKind() == clang::CK_LValueToRValue;
        const std::shared_ptr<const Shape> pointee =
            shapes_.of_pointee(pointer->getType(), context_);
        // A cast to a pointer to a scalar says how memory is accessed, not what it is.
        if (pointee != nullptr && (pointee->is_record || is_read)) {
            route.pointers.push_back(
                {visible_name(is_read ? local_named_by(conversion->getSubExpr()) : nullptr),
                 pointee, route.from_start, is_indexed});
        }
        pointer = follow_value(pointer, route, is_indexed);
    }
}

const Expr* Routes::follow_value(const Expr* value, Route& route, bool& is_indexed) {
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
        const Expr* operand = conversion->getSubExpr();
        if (conversion->getCastKind() == clang::CK_ArrayToPointerDecay) {
            return follow_lvalue(operand, route, is_indexed);
        }
        if (conversion->getCastKind() != clang::CK_LValueToRValue) {
            is_indexed = is_indexed && conversion->getCastKind() == clang::CK_NoOp;
            return operand;
        }
        const VarDecl* variable = local_named_by(operand);
        if (!is_steady(variable)) {
            return nullptr;
        }
        if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable)) {
            route.start = Route::Start::parameter;
            route.parameter = parameter->getFunctionScopeIndex();
        }
        return locals_.lookup(variable).value;
    }
    if (const auto* address = dyn_cast<clang::UnaryOperator>(value)) {
        return address->getOpcode() == clang::UO_AddrOf
                   ? follow_lvalue(address->getSubExpr(), route, is_indexed)
                   : nullptr;
    }
    if (const auto* statements = dyn_cast<clang::StmtExpr>(value)) {
        return dyn_cast_or_null<Expr>(statements->getSubStmt()->body_back());
    }
    const auto* operation = dyn_cast<clang::BinaryOperator>(value);
    if (operation != nullptr && operation->isCommaOp()) {
        return operation->getRHS();
    }
    if (operation == nullptr || !operation->isAdditiveOp() ||
        operation->getRHS()->getType()->isPointerType()) {
        return nullptr;
    }
    advance(route, operation->getRHS(), operation->getType(),
            operation->getOpcode() == clang::BO_Add ? 1 : -1);
    is_indexed = true;
    return operation->getLHS();
}

const Expr* Routes::follow_lvalue(const Expr* lvalue, Route& route, bool& is_indexed) {
    is_indexed = false;
    lvalue = unwrapped(lvalue);
    while (const auto* member = dyn_cast<clang::MemberExpr>(lvalue)) {
        const auto* field = clang::cast<clang::FieldDecl>(member->getMemberDecl());
        if (route.member.empty()) {
            route.member = field->getNameAsString();
        }
        lengthen(route, field->isBitField() ? Layout(context_).bit_field(field).offset
                                            : context_.getFieldOffset(field) / 8);
        if (member->isArrow()) {
            return member->getBase();
        }
        lvalue = unwrapped(member->getBase());
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(lvalue)) {
        if (const std::shared_ptr<const Shape> shape = shapes_.of(element->getType(), context_);
            shape != nullptr && shape->is_record) {
            route.pointers.push_back({"", shape, route.from_start, true});
        }
        advance(route, element->getIdx(), element->getBase()->getType(), 1);
        is_indexed = true;
        return element->getBase();
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(lvalue);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        return unary->getSubExpr();
    }
    if (local_named_by(lvalue) != nullptr || clang::isa<clang::CompoundLiteralExpr>(lvalue)) {
        route.start = Route::Start::local;
    }
    return nullptr;
}

void Routes::advance(Route& route, const Expr* index, QualType pointer, int sign) const {
    const std::shared_ptr<const Shape> element = shapes_.of_pointee(pointer, context_);
    const bool counts_bytes = !pointer->isPointerType() || pointer->isVoidPointerType();
    Expr::EvalResult result;
    if (route.from_start && (counts_bytes || element != nullptr) &&
        index->EvaluateAsInt(result, context_)) {
        const std::uint64_t count = result.Val.getInt().extOrTrunc(64).getZExtValue();
        lengthen(route, sign * count * (counts_bytes ? 1 : element->size));
    } else {
        route.from_start.reset();
    }
}

}  // namespace plait::frontend
