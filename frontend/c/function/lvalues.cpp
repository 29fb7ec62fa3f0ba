#include "frontend/c/function/lvalues.hpp"

#include <clang/AST/ExprCXX.h>

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::QualType;

namespace {

/// The lvalue `x` if `pointer` is `&x` under casts that keep all its bits; otherwise null.
const Expr* operand_of_address(const Expr* pointer, const Layout& layout) {
    const Expr* inner = unwrapped(pointer);
    while (const auto* conversion = dyn_cast<clang::CastExpr>(inner)) {
        if (is_floating(inner->getType()) || layout.width(inner->getType()) != address_width) {
            return nullptr;
        }
        inner = unwrapped(conversion->getSubExpr());
    }
    const auto* address = dyn_cast<clang::UnaryOperator>(inner);
    return address != nullptr && address->getOpcode() == clang::UO_AddrOf ? address->getSubExpr()
                                                                          : nullptr;
}

}  // namespace

void Lvalues::bind(const clang::VarDecl* variable, const Lvalue& object) {
    locals_[variable] = object;
}

Lvalue Lvalues::lower(const Expr* expression, Use use) {
    expression = unwrapped(expression);
    const auto at = [&](Value address) {
        function_.name_memory(expression);
        return Lvalue{.type = expression->getType(), .location = address, .source = expression};
    };
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression)) {
        return named(name);
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
        return member_of(member);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        return at(evaluator_.scalar(unary->getSubExpr()));
    }
    if (const auto* part = dyn_cast<clang::UnaryOperator>(expression);
        part != nullptr && part->isGLValue() && is_complex(part->getSubExpr()->getType())) {
        const bool is_second = part->getOpcode() == clang::UO_Imag;
        return at(builder_.offset(accesses_.address_of(lower(part->getSubExpr())),
                                  is_second ? layout_.size(part->getType()) : 0));
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression);
        element != nullptr && is_pointer(element->getBase()->getType())) {
        const Operand left{evaluator_.scalar(element->getLHS()), element->getLHS()->getType()};
        const Operand right{evaluator_.scalar(element->getRHS()), element->getRHS()->getType()};
        const bool is_reversed = element->getIdx() == element->getLHS();
        check_index(element, is_reversed ? left : right, use);
        return at(is_reversed ? element_address(element, right, left)
                              : element_address(element, left, right));
    }
    if (const auto* string = dyn_cast<clang::StringLiteral>(expression)) {
        return at(program_.string_address(string, declaration_));
    }
    if (const auto* name = dyn_cast<clang::PredefinedExpr>(expression)) {
        return lower(name->getFunctionName());
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(expression)) {
        sizes_.capture(literal->getType());
        const Lvalue object = accesses_.temporary(literal, Scopes::Lifetime::block);
        initialisers_.initialise(object, literal->getInitializer());
        return object;
    }
    if (const auto* materialised = dyn_cast<clang::MaterializeTemporaryExpr>(expression)) {
        return lower(materialised->getSubExpr());
    }
    if (const auto* same = dyn_cast<clang::CastExpr>(expression);
        same != nullptr && same->isGLValue() && same->getCastKind() == clang::CK_NoOp) {
        return lower(same->getSubExpr());
    }
    if (expression->isPRValue() && is_aggregate(expression->getType())) {
        return at(evaluator_.aggregate(expression));
    }
    function_.refuse_construct(expression);
    return at(word(0));
}

Lvalue Lvalues::pointee(const Expr* pointer) {
    const QualType type = pointer->getType()->getPointeeType();
    if (const Expr* lvalue = addressed_lvalue(pointer, layout_)) {
        Lvalue object = lower(lvalue);
        object.type = type;
        return object;
    }
    const Expr* reinterpreted = operand_of_address(pointer, layout_);
    const Value address = reinterpreted != nullptr ? accesses_.address_of(lower(reinterpreted))
                                                   : evaluator_.scalar(pointer);
    const Expr* written = pointer->IgnoreParenImpCasts();
    const std::string text = spelling(written, context_);
    function_.move_to(pointer->getExprLoc(), SiteKind::access,
                      isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(written)
                          ? "*(" + text + ")"
                          : "*" + text);
    function_.describe_pointee(pointer);
    return {.type = type, .location = address, .origin = builder_.origin()};
}

Lvalue Lvalues::named(const clang::DeclRefExpr* reference) {
    Lvalue result{.type = reference->getType(), .location = word(0)};
    const clang::ValueDecl* named = reference->getDecl();
    if (const auto local = locals_.find(named); local != locals_.end()) {
        result = local->second;
    } else if (const auto* function = dyn_cast<clang::FunctionDecl>(named)) {
        result.location = program_.function_address(
            function, program_.origin(declaration_, reference->getLocation()));
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(named);
               variable == nullptr || variable->hasLocalStorage()) {
        function_.refuse_construct(reference);
    } else if (variable->getStorageClass() == clang::SC_Register) {
        function_.refuse(
            reference,
            "a variable that names a machine register is not modelled; make it thread-local");
    } else if (const std::optional<Value> address = program_.variable_address(variable); !address) {
        function_.refuse(reference, undefined_variable_refusal(variable));
    } else if (!address->is_constant() &&
               (builder_.module().globals[address->id].flags & PLAIT_THREAD_LOCAL) != 0) {
        result.location =
            builder_.emit({.op = Op::thread_local_address, .code = address->id}, address_width);
    } else {
        result.location = *address;
    }
    result.source = reference;
    if (!result.is_register()) {
        function_.name_memory(reference);
    }
    return result;
}

Lvalue Lvalues::member_of(const clang::MemberExpr* member) {
    const Value record = member->isArrow() ? evaluator_.scalar(member->getBase())
                                           : lower(member->getBase()).location;
    const auto* field = clang::cast<clang::FieldDecl>(member->getMemberDecl());
    function_.name_memory(member);
    if (field->isBitField()) {
        return {
            .type = member->getType(), .location = record, .bit_field = field, .source = member};
    }
    return {.type = member->getType(),
            .location = builder_.offset(record, context_.getFieldOffset(field) / 8),
            .source = member};
}

/// An access sees only its address, so it cannot tell that a long leap has left the array.
Value Lvalues::element_address(const Expr* element, const Operand& array, const Operand& index) {
    constexpr Bits short_leap = 4096;
    const Value offset = arithmetic_.scaled(index, array.type);
    const Value address = builder_.binary(PLAIT_ADD, array.value, offset);
    const bool is_short = offset.is_constant() && offset.bits < short_leap;
    if (!is_short && !function_.is_in_library()) {
        function_.move_to(element->getExprLoc(), SiteKind::access, spelling(element, context_));
        builder_.call_native("check_subscript", {array.value, offset});
    }
    return address;
}

/// The runtime knows only whole objects, so it cannot see an index run from one member into the
/// next.
void Lvalues::check_index(const clang::ArraySubscriptExpr* element, const Operand& index, Use use) {
    const auto* member = dyn_cast<clang::MemberExpr>(element->getBase()->IgnoreParenImpCasts());
    const auto* array =
        member != nullptr ? context_.getAsConstantArrayType(member->getType()) : nullptr;
    if (array == nullptr) {
        return;
    }
    // A last member, or one of no size, may stand for an array that runs on.
    const auto* field = clang::cast<clang::FieldDecl>(member->getMemberDecl());
    const clang::RecordDecl* record = field->getParent();
    const std::uint64_t length = array->getZExtSize();
    if (length == 0 || record->isUnion() ||
        field->getFieldIndex() + 1 == std::distance(record->field_begin(), record->field_end())) {
        return;
    }
    const bool may_be_end = use == Use::address || end_subscripts_.contains(element);
    const Value position = arithmetic_.convert(index, context_.getPointerDiffType());
    function_.move_to(element->getExprLoc(), SiteKind::access, spelling(element, context_));
    builder_.fail_if(builder_.binary(PLAIT_ULE, word(length + (may_be_end ? 1 : 0)), position),
                     PLAIT_FAIL_INVALID_ACCESS,
                     "the index is outside the array " + field->getNameAsString() + "[" +
                         std::to_string(length) + "]");
}

}  // namespace plait::frontend
