#include "frontend/c/debug_types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/c/types.hpp"

namespace plait::frontend {

using clang::ASTContext;
using clang::QualType;
using clang::RecordDecl;

namespace {

std::string array_of(const std::string& element, std::uint64_t length) {
    return fmt::format("__typeof__({})[{}]", element, length);
}

/// Unnamed bit-fields, which a debugger does not show.
std::string padding(std::uint64_t bits) {
    constexpr std::uint64_t widest_field = 64;
    std::string text;
    for (; bits > 0; bits -= std::min(bits, widest_field)) {
        text += fmt::format("unsigned long : {}; ", std::min(bits, widest_field));
    }
    return text;
}

std::string name_of(const RecordDecl* declaration) {
    const clang::NamedDecl* alias = declaration->getTypedefNameForAnonDecl();
    const std::string name = (alias != nullptr ? alias : declaration)->getNameAsString();
    return name.empty() ? "unnamed" : name;
}

std::string opening(const RecordDecl* declaration) {
    return fmt::format("{} __attribute__((packed))", declaration->getKindName().str());
}

}  // namespace

std::string DebugTypes::spell(const clang::VarDecl* variable) {
    const ASTContext& context = variable->getASTContext();
    const QualType type = variable->getType();
    std::string spelling = type->isIncompleteType() || type->isConstantSizeType()
                               ? object(type, context)
                               : pointer_to(context.getBaseElementType(type), context);
    for (; !pending_.empty(); pending_.pop_front()) {
        record(pending_.front(), true);
    }
    return spelling;
}

std::string DebugTypes::object(QualType type, const ASTContext& context) {
    if (const clang::ArrayType* array = context.getAsArrayType(type)) {
        const auto* sized = clang::dyn_cast<clang::ConstantArrayType>(array);
        return array_of(object(array->getElementType(), context),
                        sized != nullptr ? sized->getZExtSize() : 0);
    }
    const std::uint64_t size = Layout(context).size(type);
    QualType bare = plain(type);
    if (const auto* enumeration = bare->getAs<clang::EnumType>()) {
        bare = plain(enumeration->getDecl()->getIntegerType());
    }
    if (Layout(context).size(bare) != size) {
        return array_of("unsigned char", size);
    }
    if (bare->isPointerType()) {
        return pointer_to(bare->getPointeeType(), context);
    }
    if (const RecordDecl* declaration = bare->getAsRecordDecl()) {
        return record(declaration, true);
    }
    if (bare->isBooleanType()) {
        return "_Bool";
    }
    return bare->isBuiltinType() || bare->isAnyComplexType() ? bare.getAsString()
                                                             : array_of("unsigned char", size);
}

std::string DebugTypes::pointer_to(QualType type, const ASTContext& context) {
    if (const RecordDecl* declaration = plain(type)->getAsRecordDecl()) {
        return record(declaration, false) + "*";
    }
    const bool is_spelled =
        !type->isIncompleteType() && !type->isFunctionType() &&
        (!type->isArrayType() ||
         (type->isConstantSizeType() && plain(context.getBaseElementType(type))->isBuiltinType()));
    return is_spelled ? fmt::format("__typeof__({})*", object(type, context)) : "void*";
}

std::string DebugTypes::record(const RecordDecl* declaration, bool by_value) {
    const RecordDecl* definition = declaration->getDefinition();
    std::string position;
    if (definition != nullptr) {
        const ASTContext& context = definition->getASTContext();
        position = fmt::format("{} {}",
                               definition->getLocation().printToString(context.getSourceManager()),
                               context.getASTRecordLayout(definition).getSize().getQuantity());
    }
    // Different types of one name are numbered.
    std::string name = name_of(declaration);
    for (unsigned number = 2;; ++number) {
        const Tag& other = tags_.try_emplace(name, Tag{declaration->isUnion()}).first->second;
        if (other.is_union == declaration->isUnion() &&
            (position.empty() || other.position.empty() || other.position == position)) {
            break;
        }
        name = fmt::format("{}_{}", name_of(declaration), number);
    }
    if (Tag& tag = tags_.at(name); definition != nullptr && !tag.printed) {
        tag.position = position;
        tag.printed = by_value;
        if (by_value) {
            const std::string body = members(definition);
            definitions_ += fmt::format("{} {} {};\n", opening(definition), name, body);
        } else {
            pending_.push_back(definition);
        }
    }
    return fmt::format("{} {}", declaration->getKindName().str(), name);
}

std::string DebugTypes::members(const RecordDecl* definition) {
    const ASTContext& context = definition->getASTContext();
    std::string text = "{ ";
    std::uint64_t end = 0;
    for (const clang::FieldDecl* field : definition->fields()) {
        if (field->isUnnamedBitField()) {
            continue;
        }
        const std::uint64_t offset = context.getFieldOffset(field);
        const std::uint64_t bits = field->isBitField() ? field->getBitWidthValue(context)
                                                       : context.getTypeSize(field->getType());
        text += padding(offset - std::min(offset, end));
        end = std::max(end, offset + bits);
        if (field->isAnonymousStructOrUnion()) {
            const RecordDecl* inner = field->getType()->getAsRecordDecl()->getDefinition();
            text += fmt::format("{} {}; ", opening(inner), members(inner));
        } else if (field->isBitField() && field->getType()->isBitIntType()) {
            text += padding(bits);
        } else {
            text += fmt::format("__typeof__({}) {}{}; ", object(field->getType(), context),
                                field->getNameAsString(),
                                field->isBitField() ? fmt::format(" : {}", bits) : "");
        }
    }
    const std::uint64_t size = context.getTypeSize(context.getRecordType(definition));
    if (!definition->isUnion()) {
        text += padding(size - end);
    } else if (end < size) {
        text += fmt::format("struct __attribute__((packed)) {{ {}}}; ", padding(size));
    }
    return text + "}";
}

}  // namespace plait::frontend
