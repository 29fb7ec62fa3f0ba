#include "frontend/c/shapes.hpp"

#include "frontend/c/types.hpp"

namespace plait::frontend {
namespace {

bool has_layout(clang::QualType type) {
    return !type->isIncompleteType() && !type->isFunctionType() && type->isConstantSizeType();
}

bool is_systems_own(const clang::FieldDecl* field) {
    return field->getName().starts_with("_") &&
           field->getASTContext().getSourceManager().isInSystemHeader(field->getLocation());
}

}  // namespace

std::shared_ptr<const Shape> Shapes::of(clang::QualType type, const clang::ASTContext& context) {
    const auto [entry, is_new] = shapes_.try_emplace(type.getCanonicalType().getTypePtr());
    if (!is_new) {
        return entry->second;
    }
    Shape shape;
    shape.size = has_layout(type) ? Layout(context).size(type) : 0;
    if (const clang::ArrayType* array = context.getAsArrayType(type)) {
        const std::shared_ptr<const Shape> element = of(array->getElementType(), context);
        if (element == nullptr || element->size == 0) {
            return nullptr;
        }
        shape.is_array = true;
        shape.members.push_back({"", 0, element->size, element});
    } else if (!has_layout(type)) {
        return nullptr;
    } else if (const clang::RecordDecl* record = plain(type)->getAsRecordDecl()) {
        const clang::NamedDecl* alias = record->getTypedefNameForAnonDecl();
        shape.name = (alias != nullptr ? alias : record)->getNameAsString();
        shape.is_record = true;
        add_members(record, shape);
    }
    return entry->second = std::make_shared<const Shape>(std::move(shape));
}

std::shared_ptr<const Shape> Shapes::of_pointee(clang::QualType type,
                                                const clang::ASTContext& context) {
    return plain(type)->isPointerType() ? of(plain(type)->getPointeeType(), context) : nullptr;
}

void Shapes::add_members(const clang::RecordDecl* record, Shape& shape) {
    const clang::ASTContext& context = record->getASTContext();
    for (const clang::FieldDecl* field : record->fields()) {
        if (field->isUnnamedBitField() || is_systems_own(field)) {
            continue;
        }
        if (field->isBitField()) {
            const BitField bits = Layout(context).bit_field(field);
            shape.members.push_back(
                {field->getNameAsString(), bits.offset, bits.access_width / 8, nullptr});
        } else if (const std::shared_ptr<const Shape> part = of(field->getType(), context)) {
            const std::uint64_t offset = context.getFieldOffset(field) / 8;
            // An array of no length, or a last one of one element, takes all that is left.
            const bool runs_on = part->is_array && field->getNextDeclInContext() == nullptr &&
                                 part->size <= part->members.front().size && !record->isUnion();
            shape.members.push_back(
                {field->getNameAsString(), offset, runs_on ? ~offset : part->size, part});
        }
    }
}

}  // namespace plait::frontend
