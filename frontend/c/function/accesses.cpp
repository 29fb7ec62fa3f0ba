#include "frontend/c/function/accesses.hpp"

namespace plait::frontend {

using clang::Expr;
using clang::QualType;

namespace {

/// Where a member lies in the outermost record that the expression names; 0 for no member.
std::uint64_t offset_in_record(const Expr* source, const clang::ASTContext& context) {
    const auto* member =
        source != nullptr ? clang::dyn_cast<clang::MemberExpr>(unwrapped(source)) : nullptr;
    if (member == nullptr) {
        return 0;
    }
    return (context.getFieldOffset(member->getMemberDecl()) / 8) +
           (member->isArrow() ? 0 : offset_in_record(member->getBase(), context));
}

}  // namespace

Lvalue Accesses::temporary(const Expr* source, Scopes::Lifetime lifetime) {
    const QualType type = source->getType();
    function_.move_to(source->getExprLoc(), SiteKind::object, spelling(source, context_));
    return {.type = lifetime == Scopes::Lifetime::block ? type : plain(type),
            .location = scopes_.allocate(lifetime, layout_.size(type), layout_.alignment(type)),
            .source = source};
}

Value Accesses::address_of(const Lvalue& lvalue) {
    if (lvalue.is_register()) {
        function_.refuse_construct(lvalue.source);
        return word(0);
    }
    return lvalue.location;
}

void Accesses::move_to(const Lvalue& lvalue) {
    Module& module = builder_.module();
    if (lvalue.source != nullptr) {
        function_.move_to(lvalue.source->getExprLoc(), SiteKind::access,
                          spelling(lvalue.source, context_));
    } else {
        builder_.set_origin(module.derive_origin(lvalue.origin, SiteKind::access,
                                                 module.origins[lvalue.origin].text));
    }
    module.origins.back().format = format_of(lvalue.type);
}

/// The scalars that x86 reads and writes whole.
bool Accesses::is_whole_volatile(const Lvalue& lvalue) const {
    if (!lvalue.type.isVolatileQualified() || is_complex(lvalue.type) ||
        function_.is_in_library()) {
        return false;
    }
    const std::uint64_t size = layout_.size(lvalue.type);
    return size <= address_width / 8 && offset_in_record(lvalue.source, context_) % size == 0;
}

plait_order Accesses::order_of(const Lvalue& lvalue, plait_order synchronising) {
    if (lvalue.type->isAtomicType()) {
        return PLAIT_SEQ_CST;
    }
    if (!is_whole_volatile(lvalue)) {
        return PLAIT_PLAIN;
    }
    builder_.module().origins[builder_.origin()].is_volatile = true;
    switch (function_.program().input().leniency.volatile_access) {
        case VolatileAccess::plain: return PLAIT_PLAIN;
        case VolatileAccess::relaxed: return PLAIT_RELAXED;
        case VolatileAccess::acquire_release: break;
    }
    return synchronising;
}

Value Accesses::load(const Lvalue& lvalue) {
    move_to(lvalue);
    const unsigned width = layout_.width(lvalue.type);
    if (lvalue.defined) {
        if (!function_.program().input().leniency.uninitialized_reads) {
            builder_.fail_if(builder_.invert(*lvalue.defined), PLAIT_FAIL_UNINITIALIZED,
                             "'" + builder_.function().variables[lvalue.location.id].name +
                                 "' is read before it is given a value");
        }
        return builder_.resize(builder_.read(lvalue.location), width);
    }
    if (lvalue.bit_field == nullptr) {
        return builder_.resize(builder_.load(lvalue.location, layout_.stored_width(lvalue.type),
                                             order_of(lvalue, PLAIT_ACQUIRE)),
                               width);
    }
    const BitField field = layout_.bit_field(lvalue.bit_field);
    if (field.access_width > widest) {
        builder_.refuse("a bit-field that spans 17 bytes is not modelled; align it to a byte");
        return constant(width, 0);
    }
    const Value bytes = load_bits(lvalue.location, field, field.mask());
    const Value bits =
        builder_.resize(builder_.binary(PLAIT_LSHR, bytes, field.shift), field.width);
    return builder_.resize(bits, width, is_signed(lvalue.type));
}

void Accesses::touch(const Lvalue& lvalue) {
    const BitField field = lvalue.bit_field != nullptr
                               ? layout_.bit_field(lvalue.bit_field)
                               : BitField{0, layout_.stored_width(lvalue.type), 0, 0};
    if (field.access_width > widest) {
        load(lvalue);  // which refuses
        return;
    }
    move_to(lvalue);
    load_bits(lvalue.location, field, constant(field.access_width, 0));
}

Value Accesses::load_bits(Value record, const BitField& field, Value mask) {
    if (field.shared_byte) {
        builder_.emit({.op = Op::load_bits,
                       .operands = {builder_.offset(record, *field.shared_byte), constant(8, 0)}},
                      8);
    }
    return builder_.emit(
        {.op = Op::load_bits, .operands = {builder_.offset(record, field.offset), mask}},
        field.access_width);
}

Value Accesses::store(const Lvalue& lvalue, Value value) {
    if (lvalue.defined) {
        builder_.assign(lvalue.location, value);
        builder_.assign(*lvalue.defined, constant(1, 1));
        return value;
    }
    move_to(lvalue);
    if (lvalue.bit_field == nullptr) {
        builder_.store(
            lvalue.location,
            builder_.resize(value, layout_.stored_width(lvalue.type), is_signed(lvalue.type)),
            order_of(lvalue, PLAIT_RELEASE));
        return value;
    }
    const BitField field = layout_.bit_field(lvalue.bit_field);
    if (field.access_width > widest) {
        return load(lvalue);  // which refuses
    }
    if (field.shared_byte) {
        builder_.emit({.op = Op::store_bits,
                       .operands = {builder_.offset(lvalue.location, *field.shared_byte),
                                    constant(8, 0), constant(8, 0)}});
    }
    const Value bits = builder_.resize(value, field.width);
    const Value shifted =
        builder_.binary(PLAIT_SHL, builder_.resize(bits, field.access_width), field.shift);
    builder_.emit(
        {.op = Op::store_bits,
         .operands = {builder_.offset(lvalue.location, field.offset), shifted, field.mask()}});
    return builder_.resize(bits, value.width, is_signed(lvalue.type));
}

Value Accesses::read_bits(const Lvalue& lvalue, unsigned width) {
    if (is_scalar(lvalue.type)) {
        return builder_.resize(load(lvalue), width, is_signed(lvalue.type));
    }
    const Value mask = constant(width, layout_.value_mask(lvalue.type));
    move_to(lvalue);
    return builder_.emit({.op = Op::load_bits, .operands = {lvalue.location, mask}}, width);
}

void Accesses::write_bits(const Lvalue& lvalue, Value bits) {
    if (is_scalar(lvalue.type)) {
        store(lvalue, builder_.resize(bits, layout_.width(lvalue.type)));
    } else {
        move_to(lvalue);
        builder_.store(lvalue.location, bits);
    }
}

}  // namespace plait::frontend
