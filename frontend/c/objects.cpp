// Variables, lvalues, accesses, initialisers and aggregate values.
#include <clang/AST/ExprCXX.h>

#include "frontend/c/function.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::isa;

void FunctionLowering::declare(const clang::Decl* declaration) {
    if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration)) {
        full_expression([&] { capture_sizes(alias->getUnderlyingType()); });
    }
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr) {
        return;
    }
    full_expression([&] { capture_sizes(variable->getType()); });
    if (!variable->hasLocalStorage()) {
        return;
    }
    const Place local = create_variable(variable);
    // `int x = x;` is an idiom for leaving x uninitialised without a warning.
    if (const Expr* value = variable->getInit()) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(value->IgnoreParenImpCasts());
        if (name == nullptr || name->getDecl() != variable || variable->getType()->isArrayType() ||
            !context_.hasSameUnqualifiedType(name->getType(), value->getType())) {
            full_expression([&] { initialise(local, value); });
        }
    }
    if (const auto* attribute = variable->getAttr<clang::CleanupAttr>()) {
        scopes_.defer([=, this] {
            const clang::FunctionDecl* cleanup = attribute->getFunctionDecl();
            Call call{.callee = cleanup,
                      .name = cleanup->getNameAsString(),
                      .arguments = {{local.location, context_.VoidPtrTy}},
                      .result_type = cleanup->getReturnType()};
            builder_.set_origin(
                builder_.module().derive_origin(builder_.origin(), SiteKind::call, call.name));
            full_expression([&] {
                if (is_aggregate(call.result_type)) {
                    call.result_address = scopes_.allocate(Scopes::Lifetime::full_expression,
                                                           layout_.size(call.result_type),
                                                           layout_.alignment(call.result_type));
                }
                invoke(call);
            });
        });
    }
}

Place FunctionLowering::create_variable(const clang::VarDecl* variable) {
    const QualType type = variable->getType();
    move_to(variable->getLocation(), SiteKind::object, variable->getNameAsString());
    builder_.module().origins.back().format = format_of(type);
    builder_.module().origins.back().shape = program_.shape_of(type, context_);
    Place local{.type = type, .location = {}, .origin = builder_.origin()};
    const bool shown = program_.show_to_debugger(variable, local.origin);
    const auto alignment = static_cast<unsigned>(context_.getDeclAlign(variable).getQuantity());
    if (variable->hasAttr<clang::AsmLabelAttr>() && !variable->hasInit()) {
        builder_.refuse(
            "a variable that names a machine register is not modelled; remove the asm label");
    }
    if (is_scalar(type) && !survey_.takes_address_of(variable) &&
        !variable->hasAttr<clang::CleanupAttr>()) {
        local.location = builder_.variable(layout_.width(type), variable->getNameAsString());
        builder_.function().variables[local.location.id].declaration = shown ? local.origin : 0;
        local.defined = builder_.variable(1);
        builder_.assign(local.location, constant(local.location.width, 0));
        builder_.assign(*local.defined, constant(1, 0));
    } else if (!type->isConstantSizeType()) {
        local.location = scopes_.allocate_here(size_of(type), alignment);
    } else {
        local.location =
            scopes_.allocate(isa<clang::ParmVarDecl>(variable) ? Scopes::Lifetime::block
                                                               : Scopes::Lifetime::declaration,
                             layout_.size(type), alignment);
    }
    return locals_[variable] = local;
}

void FunctionLowering::capture_sizes(QualType type) {
    // A typedef's sizes were captured where it was declared.
    while (type->isVariablyModifiedType() &&
           !isa<clang::TypedefType, clang::TypeOfExprType>(type)) {
        const clang::Type* outer = type.getTypePtr();
        if (const auto* array = dyn_cast<clang::VariableArrayType>(outer);
            array != nullptr && array->getSizeExpr() != nullptr) {
            const Expr* length = array->getSizeExpr();
            const Value value = convert({scalar(length), length->getType()}, context_.LongTy);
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

Value FunctionLowering::size_of(QualType type) {
    const clang::VariableArrayType* array = context_.getAsVariableArrayType(type);
    if (array == nullptr) {
        return word(layout_.size(type));
    }
    const Expr* length = array->getSizeExpr();
    const auto captured = array_lengths_.find(length);
    const Value count =
        captured != array_lengths_.end()
            ? captured->second
            : refuse(length != nullptr ? length : declaration_->getBody(),
                     "this array's length is not known here; name its type with a typedef");
    return builder_.binary(PLAIT_MUL, builder_.resize(count, address_width),
                           size_of(array->getElementType()));
}

Place FunctionLowering::temporary(const Expr* source, Scopes::Lifetime lifetime) {
    const QualType type = source->getType();
    move_to(source->getExprLoc(), SiteKind::object, spelling(source, context_));
    return {.type = lifetime == Scopes::Lifetime::block ? type : plain(type),
            .location = scopes_.allocate(lifetime, layout_.size(type), layout_.alignment(type)),
            .source = source};
}

Place FunctionLowering::place(const Expr* expression) {
    expression = unwrapped(expression);
    const auto at = [&](Value address) {
        return Place{.type = expression->getType(), .location = address, .source = expression};
    };
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression)) {
        return named_place(name);
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
        return member_place(member);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        return at(scalar(unary->getSubExpr()));
    }
    if (const auto* part = dyn_cast<clang::UnaryOperator>(expression);
        part != nullptr && part->isGLValue() && is_complex(part->getSubExpr()->getType())) {
        const bool is_second = part->getOpcode() == clang::UO_Imag;
        return at(builder_.offset(address_of(place(part->getSubExpr())),
                                  is_second ? layout_.size(part->getType()) : 0));
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression);
        element != nullptr && is_pointer(element->getBase()->getType())) {
        const bool may_pass_end = element == addressed_;
        const Operand left{scalar(element->getLHS()), element->getLHS()->getType()};
        const Operand right{scalar(element->getRHS()), element->getRHS()->getType()};
        const bool is_reversed = element->getIdx() == element->getLHS();
        check_index(element, is_reversed ? left : right, may_pass_end);
        return at(is_reversed ? element_address(element, right, left)
                              : element_address(element, left, right));
    }
    if (const auto* string = dyn_cast<clang::StringLiteral>(expression)) {
        return at(program_.string_address(string, declaration_));
    }
    if (const auto* name = dyn_cast<clang::PredefinedExpr>(expression)) {
        return place(name->getFunctionName());
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(expression)) {
        capture_sizes(literal->getType());
        const Place object = temporary(literal, Scopes::Lifetime::block);
        initialise(object, literal->getInitializer());
        return object;
    }
    if (const auto* materialised = dyn_cast<clang::MaterializeTemporaryExpr>(expression)) {
        return place(materialised->getSubExpr());
    }
    if (const auto* same = dyn_cast<clang::CastExpr>(expression);
        same != nullptr && same->isGLValue() && same->getCastKind() == clang::CK_NoOp) {
        return place(same->getSubExpr());
    }
    if (expression->isPRValue() && is_aggregate(expression->getType())) {
        return at(aggregate(expression));
    }
    refuse_construct(expression);
    return at(word(0));
}

/// An access sees only its address, so it cannot tell that a long leap has left the array.
Value FunctionLowering::element_address(const Expr* element, const Operand& array,
                                        const Operand& index) {
    constexpr Bits short_leap = 4096;
    const Value offset = scaled(index, array.type);
    const Value address = builder_.binary(PLAIT_ADD, array.value, offset);
    const bool is_short = offset.is_constant() && offset.bits < short_leap;
    if (!is_short && !program_.linker().unit_of(context_).is_library) {
        move_to(element->getExprLoc(), SiteKind::access, spelling(element, context_));
        builder_.emit({.op = Op::call_native,
                       .operands = {array.value, offset},
                       .code = builder_.module().intern_native("check_subscript")});
    }
    return address;
}

/// The runtime knows only whole objects, so it cannot see an index run from one member into the
/// next.
void FunctionLowering::check_index(const clang::ArraySubscriptExpr* element, const Operand& index,
                                   bool may_pass_end) {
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
    const Value position = convert(index, context_.getPointerDiffType());
    move_to(element->getExprLoc(), SiteKind::access, spelling(element, context_));
    builder_.fail_if(builder_.binary(PLAIT_ULE, word(length + (may_pass_end ? 1 : 0)), position),
                     PLAIT_FAIL_INVALID_ACCESS,
                     "the index is outside the array " + field->getNameAsString() + "[" +
                         std::to_string(length) + "]");
}

Place FunctionLowering::named_place(const clang::DeclRefExpr* reference) {
    Place result{.type = reference->getType(), .location = word(0)};
    const clang::ValueDecl* named = reference->getDecl();
    if (const auto local = locals_.find(named); local != locals_.end()) {
        result = local->second;
    } else if (const auto* function = dyn_cast<clang::FunctionDecl>(named)) {
        result.location = program_.function_address(
            function, program_.origin(declaration_, reference->getLocation()));
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(named);
               variable == nullptr || variable->hasLocalStorage()) {
        refuse_construct(reference);
    } else if (const std::optional<Value> address = program_.variable_address(variable); !address) {
        refuse(reference, undefined_variable_refusal(variable));
    } else if (!address->is_constant() &&
               (builder_.module().globals[address->id].flags & PLAIT_THREAD_LOCAL) != 0) {
        result.location =
            builder_.emit({.op = Op::thread_local_address, .code = address->id}, address_width);
    } else {
        result.location = *address;
    }
    result.source = reference;
    return result;
}

Place FunctionLowering::member_place(const clang::MemberExpr* member) {
    const Value record =
        member->isArrow() ? scalar(member->getBase()) : place(member->getBase()).location;
    const auto* field = clang::cast<clang::FieldDecl>(member->getMemberDecl());
    if (field->isBitField()) {
        return {
            .type = member->getType(), .location = record, .bit_field = field, .source = member};
    }
    return {.type = member->getType(),
            .location = builder_.offset(record, context_.getFieldOffset(field) / 8),
            .source = member};
}

Place FunctionLowering::pointee(const Expr* pointer) {
    followed_ = pointer->IgnoreParenCasts();
    const QualType type = pointer->getType()->getPointeeType();
    if (const Expr* lvalue = addressed_lvalue(pointer, layout_)) {
        Place object = place(lvalue);
        object.type = type;
        return object;
    }
    const Value address = scalar(pointer);
    const Expr* written = pointer->IgnoreParenImpCasts();
    const std::string text = spelling(written, context_);
    move_to(pointer->getExprLoc(), SiteKind::access,
            isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(written)
                ? "*(" + text + ")"
                : "*" + text);
    return {.type = type, .location = address, .origin = builder_.origin()};
}

Value FunctionLowering::address_of(const Place& place) {
    if (place.is_register()) {
        refuse_construct(place.source);
        return word(0);
    }
    return place.location;
}

void FunctionLowering::move_to(const Place& place) {
    Module& module = builder_.module();
    if (place.source != nullptr) {
        move_to(place.source->getExprLoc(), SiteKind::access, spelling(place.source, context_));
    } else {
        builder_.set_origin(module.derive_origin(place.origin, SiteKind::access,
                                                 module.origins[place.origin].text));
    }
    module.origins.back().format = format_of(place.type);
}

Value FunctionLowering::load(const Place& place) {
    move_to(place);
    const unsigned width = layout_.width(place.type);
    if (place.defined) {
        builder_.fail_if(builder_.invert(*place.defined), PLAIT_FAIL_UNINITIALIZED,
                         "'" + builder_.function().variables[place.location.id].name +
                             "' is read before it is given a value");
        return builder_.resize(builder_.read(place.location), width);
    }
    if (place.bit_field == nullptr) {
        return builder_.resize(
            builder_.load(place.location, layout_.stored_width(place.type),
                          place.type->isAtomicType() ? PLAIT_SEQ_CST : PLAIT_PLAIN),
            width);
    }
    const BitField field = layout_.bit_field(place.bit_field);
    if (field.access_width > widest) {
        builder_.refuse("a bit-field that spans 17 bytes is not modelled; align it to a byte");
        return constant(width, 0);
    }
    const Value bytes =
        builder_.emit({.op = Op::load_bits,
                       .operands = {builder_.offset(place.location, field.offset), field.mask()}},
                      field.access_width);
    const Value bits =
        builder_.resize(builder_.binary(PLAIT_LSHR, bytes, field.shift), field.width);
    return builder_.resize(bits, width, is_signed(place.type));
}

void FunctionLowering::read_in_vain(const Place& place) {
    const bool is_observable = place.type.isVolatileQualified() || place.type->isAtomicType();
    if (place.is_register() || place.type->isVoidType()) {
        return;
    }
    if (is_aggregate(place.type)) {
        if (place.type->isAtomicType()) {
            const unsigned width = atomic_width(place);
            move_to(place);
            load_atomically(place, width, PLAIT_SEQ_CST);
        } else if (is_observable) {
            const Value copy = temporary(place.source).location;
            move_to(place);
            builder_.copy_bytes(copy, place.location, size_of(place.type));
        }
        return;
    }
    const BitField field = place.bit_field != nullptr
                               ? layout_.bit_field(place.bit_field)
                               : BitField{0, layout_.stored_width(place.type), 0, 0};
    if (is_observable || field.access_width > widest) {
        load(place);
        return;
    }
    move_to(place);
    const Value address = builder_.offset(place.location, field.offset);
    builder_.emit({.op = Op::load_bits, .operands = {address, constant(field.access_width, 0)}},
                  field.access_width);
}

Value FunctionLowering::store(const Place& place, Value value) {
    if (place.defined) {
        builder_.assign(place.location, value);
        builder_.assign(*place.defined, constant(1, 1));
        return value;
    }
    move_to(place);
    if (place.bit_field == nullptr) {
        builder_.store(
            place.location,
            builder_.resize(value, layout_.stored_width(place.type), is_signed(place.type)),
            place.type->isAtomicType() ? PLAIT_SEQ_CST : PLAIT_PLAIN);
        return value;
    }
    const BitField field = layout_.bit_field(place.bit_field);
    if (field.access_width > widest) {
        return load(place);  // which refuses
    }
    const Value bits = builder_.resize(value, field.width);
    const Value shifted =
        builder_.binary(PLAIT_SHL, builder_.resize(bits, field.access_width), field.shift);
    builder_.emit(
        {.op = Op::store_bits,
         .operands = {builder_.offset(place.location, field.offset), shifted, field.mask()}});
    return builder_.resize(bits, value.width, is_signed(place.type));
}

void FunctionLowering::initialise(const Place& target, const Expr* initialiser) {
    Place part = target;
    if (is_scalar(target.type)) {
        part.type = plain(target.type);  // Initialising is no atomic operation.
        store(part, scalar(initialiser));
        return;
    }
    const std::vector<InitialiserStep> steps = layout_.initialiser_steps(initialiser);
    std::uint64_t covered = 0;
    for (const InitialiserStep& step : steps) {
        if (step.offset == covered && step.bit_field == nullptr &&
            (!is_scalar(step.type) ||
             layout_.stored_width(step.type) == 8 * layout_.size(step.type))) {
            covered += layout_.size(step.type);
        }
    }
    if (const Value size = size_of(target.type); !size.is(covered)) {
        move_to(target);
        builder_.fill_bytes(target.location, constant(8, 0), size);
    }
    for (const InitialiserStep& step : steps) {
        part.type = plain(step.type);
        part.location = builder_.offset(target.location, step.offset);
        part.bit_field = step.bit_field;
        initialise_part(part, step.value);
    }
}

void FunctionLowering::initialise_part(const Place& part, const Expr* value) {
    if (is_scalar(part.type)) {
        store(part, value != nullptr ? scalar(value) : constant(layout_.width(part.type), 0));
        return;
    }
    const auto* string = clang::dyn_cast_or_null<clang::StringLiteral>(value);
    if (clang::isa_and_nonnull<clang::InitListExpr>(value)) {
        refuse_construct(value);
    } else if (value != nullptr && string == nullptr) {
        aggregate_into(part, value);
    } else {
        const std::uint64_t size = layout_.size(part.type);
        const std::uint64_t length =
            string != nullptr ? std::min<std::uint64_t>(size, string->getByteLength()) : 0;
        move_to(part);
        if (length > 0) {
            builder_.copy_bytes(part.location, program_.string_address(string, declaration_),
                                word(length));
        }
        builder_.fill_bytes(builder_.offset(part.location, length), constant(8, 0),
                            word(size - length));
    }
}

void FunctionLowering::aggregate_into(const Place& target, const Expr* expression) {
    expression = unwrapped(expression);
    const auto into_target = [&](const Expr* inner) { aggregate_into(target, inner); };
    const auto copy_from = [&](Value source) {
        move_to({.type = expression->getType(), .location = source, .source = expression});
        builder_.copy_bytes(target.location, source, size_of(plain(expression->getType())));
    };
    const auto* conversion = dyn_cast<clang::CastExpr>(expression);
    const clang::CastKind kind =
        conversion != nullptr ? conversion->getCastKind() : clang::CK_Dependent;
    const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
    const Expr* operand = conversion != nullptr ? unwrapped(conversion->getSubExpr()) : nullptr;

    // Clang wraps the argument for a transparent union in a compound literal that is no lvalue.
    if (kind == clang::CK_ToUnion || isa<clang::CompoundLiteralExpr>(expression) ||
        (kind == clang::CK_LValueToRValue && isa<clang::CompoundLiteralExpr>(operand))) {
        initialise(target, expression);
    } else if (kind == clang::CK_LValueToRValue && operand->getType()->isAtomicType()) {
        const Place object = place(operand);
        const unsigned width = atomic_width(object);
        move_to(object);
        write_bits(target, load_atomically(object, width, PLAIT_SEQ_CST));
    } else if (kind == clang::CK_LValueToRValue) {
        copy_from(place(operand).location);
    } else if (kind == clang::CK_NoOp || kind == clang::CK_AtomicToNonAtomic ||
               kind == clang::CK_NonAtomicToAtomic) {
        into_target(operand);
    } else if (expression->isGLValue() || isa<clang::MemberExpr>(expression)) {
        copy_from(place(expression).location);
    } else if (const auto* invocation = dyn_cast<clang::CallExpr>(expression)) {
        call(invocation, target.location);
    } else if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
        conditional(choice, into_target);
    } else if (const auto* statements = dyn_cast<clang::StmtExpr>(expression)) {
        statement_expression(statements, into_target);
    } else if (const auto* next = dyn_cast<clang::VAArgExpr>(expression)) {
        copy_from(next_variadic(next));
    } else if (const auto* access = dyn_cast<clang::AtomicExpr>(expression)) {
        write_bits(target, atomic(access));
    } else if (binary != nullptr && binary->isCommaOp()) {
        discard(binary->getLHS());
        into_target(binary->getRHS());
    } else if (binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
        copy_from(assign_aggregate(binary));
    } else {
        refuse_construct(expression);
    }
}

Value FunctionLowering::aggregate(const Expr* expression) {
    expression = unwrapped(expression);
    if (const auto* read = dyn_cast<clang::CastExpr>(expression);
        read != nullptr && read->getCastKind() == clang::CK_LValueToRValue &&
        !read->getType()->isAtomicType() &&
        !isa<clang::CompoundLiteralExpr>(unwrapped(read->getSubExpr()))) {
        return place(read->getSubExpr()).location;
    }
    const Place copy = temporary(expression);
    aggregate_into(copy, expression);
    return copy.location;
}

Value FunctionLowering::assign_aggregate(const clang::BinaryOperator* assignment) {
    const Expr* value = assignment->getRHS();
    const Value source = aggregate(value);
    const Place target = place(assignment->getLHS());
    if (target.type->isAtomicType()) {
        const Value bits =
            read_bits({.type = plain(target.type), .location = source, .source = value},
                      atomic_width(target));
        move_to(target);
        builder_.store(target.location, bits, PLAIT_SEQ_CST);
    } else {
        move_to(target);
        builder_.copy_bytes(target.location, source, size_of(target.type));
    }
    return source;
}

}  // namespace plait::frontend
