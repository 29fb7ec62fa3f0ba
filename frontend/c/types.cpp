#include "frontend/c/types.hpp"

#include <algorithm>

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::FieldDecl;
using clang::QualType;

namespace {

const char* floating_spelling(QualType type) {
    if (const auto* complex = plain(type)->getAs<clang::ComplexType>()) {
        const QualType part = complex->getElementType();
        if (part->isSpecificBuiltinType(clang::BuiltinType::Double)) {
            return "_Complex double";
        }
        return part->isSpecificBuiltinType(clang::BuiltinType::Float) ? "_Complex float" : nullptr;
    }
    const auto* builtin = plain(type)->getAs<clang::BuiltinType>();
    switch (builtin != nullptr ? builtin->getKind() : clang::BuiltinType::Void) {
        case clang::BuiltinType::Float16: return "_Float16";
        case clang::BuiltinType::Float: return "float";
        case clang::BuiltinType::Double: return "double";
        case clang::BuiltinType::LongDouble: return "long double";
        case clang::BuiltinType::Float128: return "__float128";
        default: return nullptr;
    }
}

/// `#embed`, unless it gives one element or a whole array of characters.
bool stands_for_several(const Expr* element) {
    const auto* embedded =
        element != nullptr ? dyn_cast<clang::EmbedExpr>(element->IgnoreParenImpCasts()) : nullptr;
    return embedded != nullptr && embedded->getDataElementCount() != 1;
}

}  // namespace

QualType plain(QualType type) {
    return type.getCanonicalType().getAtomicUnqualifiedType().getCanonicalType();
}

bool is_floating(QualType type) {
    return floating_spelling(type) != nullptr;
}

bool is_complex(QualType type) {
    return plain(type)->isAnyComplexType();
}

bool is_pointer(QualType type) {
    return plain(type)->isPointerType() || plain(type)->isNullPtrType();
}

bool is_scalar(QualType type) {
    if (const auto* exact = plain(type)->getAs<clang::BitIntType>()) {
        return exact->getNumBits() <= widest;
    }
    return plain(type)->isIntegerType() || is_pointer(type) || is_floating(type);
}

bool is_aggregate(QualType type) {
    return !is_scalar(type) && !type->isVoidType();
}

bool is_signed(QualType type) {
    return plain(type)->isSignedIntegerOrEnumerationType();
}

ValueFormat format_of(QualType type) {
    if (is_floating(type) && !is_complex(type)) {
        return ValueFormat::floating;
    }
    if (is_pointer(type)) {
        return ValueFormat::pointer;
    }
    return is_signed(type) ? ValueFormat::signed_integer : ValueFormat::unsigned_integer;
}

std::optional<QualType> transparent_member(QualType type) {
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record == nullptr || !record->hasAttr<clang::TransparentUnionAttr>() ||
        !is_scalar(record->field_begin()->getType())) {
        return std::nullopt;
    }
    return record->field_begin()->getType();
}

const Expr* unwrapped(const Expr* expression) {
    expression = expression->IgnoreParens();
    while (const auto* full = dyn_cast<clang::FullExpr>(expression)) {
        expression = full->getSubExpr()->IgnoreParens();
    }
    return expression;
}

Value to_constant(const llvm::APInt& number, unsigned width, bool sign_extends) {
    const llvm::APInt wide = sign_extends ? number.sextOrTrunc(widest) : number.zextOrTrunc(widest);
    return constant(width, Bits{wide.extractBitsAsZExtValue(64, 64)} << 64U |
                               wide.extractBitsAsZExtValue(64, 0));
}

unsigned Layout::width(QualType type) const {
    type = plain(type);
    if (is_floating(type) && !is_complex(type)) {
        return llvm::APFloat::semanticsSizeInBits(context_.getFloatTypeSemantics(type));
    }
    if (!is_scalar(type) || is_pointer(type)) {
        return address_width;
    }
    return type->isBitIntType() ? context_.getIntWidth(type) : context_.getTypeSize(type);
}

unsigned Layout::stored_width(QualType type) const {
    return plain(type)->isBitIntType() ? context_.getTypeSize(plain(type)) : width(type);
}

std::uint64_t Layout::size(QualType type) const {
    return type->isVoidType() || type->isFunctionType()
               ? 1
               : context_.getTypeSizeInChars(type).getQuantity();
}

unsigned Layout::alignment(QualType type) const {
    return context_.getTypeAlignInChars(type).getQuantity();
}

NativeType Layout::native_type(QualType type) const {
    if (is_floating(type)) {
        return {floating_spelling(type), width(type)};
    }
    const unsigned full = std::max(32U, llvm::bit_ceil(width(type)));
    return {(is_signed(type) ? "_s" : "_u") + std::to_string(full), full};
}

BitField Layout::bit_field(const FieldDecl* field) const {
    const std::uint64_t position = context_.getFieldOffset(field);
    const unsigned bits = field->getBitWidthValue(context_);
    std::uint64_t first = position;
    std::uint64_t last = position + bits;
    bool in_run = false;
    for (const FieldDecl* other : field->getParent()->fields()) {
        if (field->getParent()->isUnion()) {
            break;
        }
        if (other->isBitField() && !other->isZeroLengthBitField(context_)) {
            first = in_run ? first : context_.getFieldOffset(other);
            last = context_.getFieldOffset(other) + other->getBitWidthValue(context_);
            in_run = true;
        } else if (other->getFieldIndex() > field->getFieldIndex()) {
            break;
        } else {
            in_run = false;
        }
    }
    std::optional<std::uint64_t> shared_byte;
    if (llvm::alignTo(last, 8) - llvm::alignDown(first, 8) > widest) {
        shared_byte = first / 8 != position / 8 ? std::optional(first / 8) : std::nullopt;
        first = position;
        last = position + bits;
    }
    first = llvm::alignDown(first, 8);
    return {first / 8, static_cast<unsigned>(llvm::alignTo(last, 8) - first),
            static_cast<unsigned>(position - first), bits, shared_byte};
}

Bits Layout::value_mask(QualType type, std::int64_t position) const {
    type = plain(type);
    const auto bits_below = [](std::int64_t end) {
        return low_bits(std::clamp<std::int64_t>(end, 0, widest));
    };
    const auto bits_at = [&](std::int64_t start, std::uint64_t count) {
        return bits_below(start + static_cast<std::int64_t>(count)) & ~bits_below(start);
    };
    Bits mask = 0;
    if (const auto* array = context_.getAsConstantArrayType(type)) {
        const auto stride = static_cast<std::int64_t>(8 * size(array->getElementType()));
        const std::int64_t end =
            std::min<std::int64_t>(position + stride * array->getSExtSize(), widest);
        for (; position < end; position += stride) {
            mask |= position + stride > 0 ? value_mask(array->getElementType(), position) : 0;
        }
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        Bits common = ~Bits{0};
        for (const FieldDecl* field : record->fields()) {
            if (!field->isUnnamedBitField()) {
                const std::int64_t start =
                    position + static_cast<std::int64_t>(context_.getFieldOffset(field));
                const Bits bits = field->isBitField()
                                      ? bits_at(start, field->getBitWidthValue(context_))
                                      : value_mask(field->getType(), start);
                mask |= bits;
                common &= bits;
            }
        }
        mask = record->isUnion() ? mask & common : mask;
    } else {
        mask = bits_at(position, is_scalar(type) ? stored_width(type) : 8 * size(type));
    }
    return mask;
}

std::vector<TypeOperand> Layout::operands_of(QualType type) const {
    std::vector<TypeOperand> operands;
    while (type->isVariablyModifiedType() && !clang::isa<clang::TypedefType>(type)) {
        const clang::Type* outer = type.getTypePtr();
        if (const auto* copied = dyn_cast<clang::TypeOfExprType>(outer)) {
            operands.push_back({copied->getUnderlyingExpr(), false});
            break;
        }
        if (const auto* array = dyn_cast<clang::VariableArrayType>(outer);
            array != nullptr && array->getSizeExpr() != nullptr) {
            operands.push_back({array->getSizeExpr(), true});
        }
        if (const auto* array = dyn_cast<clang::ArrayType>(outer)) {
            type = array->getElementType();
        } else if (const auto* pointer = dyn_cast<clang::PointerType>(outer)) {
            type = pointer->getPointeeType();
        } else if (outer->isCanonicalUnqualified() ||
                   clang::isa<clang::FunctionType, clang::AtomicType, clang::DeducedType>(outer)) {
            break;
        } else {
            type = type.getSingleStepDesugaredType(context_);
        }
    }
    return operands;
}

std::optional<Value> Layout::number(const Expr* expression) const {
    Expr::EvalResult result;
    if (!is_scalar(expression->getType()) || !expression->EvaluateAsRValue(result, context_) ||
        result.HasSideEffects) {
        return std::nullopt;
    }
    const unsigned bits = width(expression->getType());
    if (result.Val.isInt()) {
        return to_constant(result.Val.getInt(), bits, result.Val.getInt().isSigned());
    }
    if (result.Val.isComplexFloat()) {
        const llvm::APInt imaginary = result.Val.getComplexFloatImag().bitcastToAPInt();
        return to_constant(imaginary.concat(result.Val.getComplexFloatReal().bitcastToAPInt()),
                           bits, false);
    }
    if (result.Val.isFloat()) {
        return to_constant(result.Val.getFloat().bitcastToAPInt(), bits, false);
    }
    return std::nullopt;
}

std::vector<InitialiserStep> Layout::initialiser_steps(const Expr* initialiser) const {
    std::vector<InitialiserStep> steps;
    add_steps({.type = initialiser->getType(), .value = initialiser}, false, steps);
    return steps;
}

void Layout::add_steps(InitialiserStep step, bool overwrites,
                       std::vector<InitialiserStep>& steps) const {
    const Expr* value = unwrapped(step.value);
    const auto descend = [&](const Expr* inner, bool inner_overwrites) {
        add_steps({step.offset, inner->getType(), step.bit_field, inner}, inner_overwrites, steps);
    };
    const auto zero = [&] {
        if (overwrites) {
            steps.push_back({step.offset, step.type, step.bit_field, nullptr});
        }
    };
    const auto* cast = dyn_cast<clang::CastExpr>(value);
    const clang::CastKind conversion = cast != nullptr ? cast->getCastKind() : clang::CK_Dependent;
    const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(
        conversion == clang::CK_LValueToRValue ? unwrapped(cast->getSubExpr()) : value);
    if (clang::isa<clang::NoInitExpr>(value)) {
        return;
    }
    if (clang::isa<clang::ImplicitValueInitExpr>(value)) {
        zero();
    } else if (const auto* update = dyn_cast<clang::DesignatedInitUpdateExpr>(value)) {
        descend(update->getBase(), overwrites);
        descend(update->getUpdater(), true);
    } else if (const auto* list = dyn_cast<clang::InitListExpr>(value)) {
        add_list_steps(step, list, overwrites, steps);
    } else if (literal != nullptr) {
        zero();
        descend(literal->getInitializer(), false);
    } else if (conversion == clang::CK_ToUnion || conversion == clang::CK_NonAtomicToAtomic ||
               (conversion == clang::CK_NoOp && is_aggregate(value->getType()))) {
        descend(cast->getSubExpr(), overwrites);
    } else {
        steps.push_back({step.offset, plain(value->getType()), step.bit_field, value});
    }
}

void Layout::add_list_steps(const InitialiserStep& step, const clang::InitListExpr* list,
                            bool overwrites, std::vector<InitialiserStep>& steps) const {
    const QualType type = plain(list->getType());
    const auto add = [&](unsigned index, std::uint64_t offset, const FieldDecl* bits) {
        if (index < list->getNumInits() && list->getInit(index) != nullptr) {
            const Expr* value = list->getInit(index);
            add_steps({step.offset + offset, value->getType(), bits, value}, overwrites, steps);
        }
    };
    const auto add_field = [&](unsigned index, const FieldDecl* field) {
        add(index, field->isBitField() ? 0 : context_.getFieldOffset(field) / 8,
            field->isBitField() ? field : nullptr);
    };
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (llvm::any_of(list->inits(), stands_for_several)) {
        steps.push_back({step.offset, type, step.bit_field, list});
    } else if ((is_scalar(type) && list->getNumInits() < 2) || list->isStringLiteralInit() ||
               list->isTransparent()) {
        add(0, 0, step.bit_field);
    } else if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
        if (overwrites &&
            clang::isa_and_nonnull<clang::ImplicitValueInitExpr>(list->getArrayFiller())) {
            steps.push_back({step.offset, type, nullptr, nullptr});
        }
        for (unsigned index = 0; index < list->getNumInits(); ++index) {
            add(index, index * size(array->getElementType()), nullptr);
        }
    } else if (record == nullptr) {
        steps.push_back({step.offset, type, step.bit_field, list});
    } else if (!record->isUnion()) {
        unsigned index = 0;
        for (const FieldDecl* field : record->fields()) {
            if (!field->isUnnamedBitField()) {
                add_field(index++, field);
            }
        }
    } else if (const FieldDecl* field = list->getInitializedFieldInUnion()) {
        add_field(0, field);
    }
}

}  // namespace plait::frontend
