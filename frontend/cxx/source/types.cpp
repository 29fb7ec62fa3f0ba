#include "frontend/cxx/source/types.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include <algorithm>

#include "frontend/cxx/source/names.hpp"

namespace plait::frontend::cxx {

namespace dwarf = llvm::dwarf;

namespace {

bool has_tag(const llvm::DINode* node, std::initializer_list<dwarf::Tag> tags) {
    return node != nullptr && llvm::is_contained(tags, node->getTag());
}

bool is_pointer_type(const llvm::DIType* type) {
    return has_tag(type, {dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                          dwarf::DW_TAG_rvalue_reference_type});
}

/// The standard library's own members mean nothing to a reader.
bool is_reserved(llvm::StringRef name) {
    return name.starts_with("__") || name.starts_with("_M_");
}

Bits bits_from(std::int64_t first, std::int64_t count) {
    const auto below = [](std::int64_t bit) {
        return low_bits(std::clamp<std::int64_t>(bit, 0, widest));
    };
    return below(first + count) & ~below(first);
}

}  // namespace

const llvm::DIType* bare(const llvm::DIType* type) {
    while (has_tag(type, {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                          dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                          dwarf::DW_TAG_atomic_type, dwarf::DW_TAG_template_alias})) {
        type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
    }
    return type;
}

std::uint64_t size_of(const llvm::DIType* type) {
    type = bare(type);
    if (type == nullptr) {
        return 0;
    }
    return (is_pointer_type(type) ? address_width : type->getSizeInBits()) / 8;
}

const llvm::DIType* pointee_of(const llvm::DIType* type) {
    type = bare(type);
    return is_pointer_type(type) ? llvm::cast<llvm::DIDerivedType>(type)->getBaseType() : nullptr;
}

const llvm::DICompositeType* as_record(const llvm::DIType* type) {
    type = bare(type);
    return has_tag(type, {dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type,
                          dwarf::DW_TAG_union_type})
               ? llvm::cast<llvm::DICompositeType>(type)
               : nullptr;
}

const llvm::DICompositeType* as_array(const llvm::DIType* type) {
    type = bare(type);
    return has_tag(type, {dwarf::DW_TAG_array_type}) ? llvm::cast<llvm::DICompositeType>(type)
                                                     : nullptr;
}

std::vector<std::uint64_t> lengths_of(const llvm::DICompositeType& array) {
    std::vector<std::uint64_t> lengths;
    for (const llvm::DINode* element : array.getElements()) {
        const auto* range = llvm::dyn_cast<llvm::DISubrange>(element);
        const auto* count = range != nullptr
                                ? llvm::dyn_cast_if_present<llvm::ConstantInt*>(range->getCount())
                                : nullptr;
        lengths.push_back(count != nullptr && !count->isNegative() ? count->getZExtValue() : 0);
    }
    return lengths;
}

std::vector<const llvm::DIDerivedType*> members_of(const llvm::DICompositeType& record) {
    std::vector<const llvm::DIDerivedType*> members;
    for (const llvm::DINode* element : record.getElements()) {
        if (has_tag(element, {dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance})) {
            const auto* member = llvm::cast<llvm::DIDerivedType>(element);
            if (!member->isStaticMember() && !member->isVirtual()) {
                members.push_back(member);
            }
        }
    }
    return members;
}

const llvm::DIType* first_scalar(const llvm::DIType* type) {
    if (const llvm::DICompositeType* array = as_array(type)) {
        return first_scalar(array->getBaseType());
    }
    const llvm::DICompositeType* record = as_record(type);
    if (record == nullptr) {
        return bare(type);
    }
    for (const llvm::DIDerivedType* member : members_of(*record)) {
        if (const llvm::DIType* scalar = first_scalar(member->getBaseType())) {
            return scalar;
        }
    }
    return nullptr;
}

ValueFormat format_of(const llvm::DIType* type) {
    type = first_scalar(type);
    if (has_tag(type, {dwarf::DW_TAG_enumeration_type})) {
        return format_of(llvm::cast<llvm::DICompositeType>(type)->getBaseType());
    }
    const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
    if (basic == nullptr) {
        return is_pointer_type(type) ? ValueFormat::pointer : ValueFormat::unsigned_integer;
    }
    if (basic->getEncoding() == dwarf::DW_ATE_float) {
        return ValueFormat::floating;
    }
    return basic->getSignedness() == llvm::DIBasicType::Signedness::Signed
               ? ValueFormat::signed_integer
               : ValueFormat::unsigned_integer;
}

Bits value_mask(const llvm::DIType* type, std::int64_t start) {
    constexpr std::int64_t long_double_width = 80;
    const auto width = static_cast<std::int64_t>(8 * size_of(type));
    Bits mask = 0;
    if (start >= widest || start + width <= 0) {
        return mask;
    }
    if (const llvm::DICompositeType* array = as_array(type)) {
        const auto step = static_cast<std::int64_t>(8 * size_of(array->getBaseType()));
        for (std::int64_t bit = 0; step != 0 && bit < width; bit += step) {
            mask |= value_mask(array->getBaseType(), start + bit);
        }
        return mask;
    }
    const llvm::DICompositeType* record = as_record(type);
    if (record == nullptr) {
        const bool is_long_double = bare(type) != nullptr && bare(type)->getName() == "long double";
        return bits_from(start, is_long_double ? long_double_width : width);
    }
    // Which member of a union has a value is not known.
    if (record->getTag() == dwarf::DW_TAG_union_type) {
        return mask;
    }
    for (const llvm::DIDerivedType* member : members_of(*record)) {
        const std::int64_t first = start + static_cast<std::int64_t>(member->getOffsetInBits());
        mask |= member->isBitField()
                    ? bits_from(first, static_cast<std::int64_t>(member->getSizeInBits()))
                    : value_mask(member->getBaseType(), first);
    }
    return mask;
}

std::shared_ptr<const Shape> Shapes::of(const llvm::DIType* type) {
    const auto [entry, is_new] = shapes_.try_emplace(bare(type));
    if (!is_new || entry->first == nullptr) {
        return entry->second;
    }
    if (const llvm::DICompositeType* array = as_array(type)) {
        std::shared_ptr<const Shape> element = of(array->getBaseType());
        const std::vector<std::uint64_t> lengths = lengths_of(*array);
        for (const std::uint64_t length : llvm::reverse(lengths)) {
            if (element == nullptr || element->size == 0) {
                return nullptr;
            }
            element = std::make_shared<const Shape>(
                Shape{"", length * element->size, {{"", 0, element->size, element}}, false, true});
        }
        return entry->second = element;
    }
    Shape shape;
    shape.size = size_of(type);
    if (shape.size == 0) {
        return nullptr;
    }
    if (const llvm::DICompositeType* record = as_record(type)) {
        shape.name =
            without_arguments(record->getName().empty() ? type->getName() : record->getName());
        shape.is_record = true;
        add_members(*record, shape);
    }
    return entry->second = std::make_shared<const Shape>(std::move(shape));
}

void Shapes::add_members(const llvm::DICompositeType& record, Shape& shape) {
    const bool is_standard = record.getScope() != nullptr && record.getScope()->getName() == "std";
    for (const llvm::DIDerivedType* member : members_of(record)) {
        const std::uint64_t offset = member->getOffsetInBits() / 8;
        std::string name = member->getName().str();
        if (member->isBitField()) {
            shape.members.push_back({name, offset, (member->getSizeInBits() + 7) / 8, nullptr});
            continue;
        }
        const std::shared_ptr<const Shape> part = of(member->getBaseType());
        const bool is_base = member->getTag() == dwarf::DW_TAG_inheritance;
        if (part == nullptr || part->size == 0 || (is_reserved(name) && name != "_M_elems") ||
            (is_standard && member->isProtected()) ||
            (is_base && first_scalar(member->getBaseType()) == nullptr)) {
            continue;
        }
        // The elements of `std::array` are shown as its own.
        name = member->isArtificial() ? "vtable pointer" : is_reserved(name) ? "" : name;
        // A class whose bases hide all their members is as opaque as they are.
        if (!is_base || !part->members.empty() || !is_reserved(part->name)) {
            shape.members.push_back({name, offset, part->size, part});
        }
    }
}

}  // namespace plait::frontend::cxx
