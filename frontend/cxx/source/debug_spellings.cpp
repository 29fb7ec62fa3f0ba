#include "frontend/cxx/source/debug_spellings.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Dwarf.h>

#include "frontend/cxx/source/names.hpp"
#include "frontend/cxx/source/types.hpp"
#include "frontend/printing/output.hpp"

namespace plait::frontend::cxx {
namespace {

std::string array_spelling(const std::string& element, std::uint64_t length) {
    return fmt::format("__typeof__({})[{}]", element, length);
}

std::string number_spelling(const llvm::DIType* type) {
    const std::uint64_t size = size_of(type);
    static const std::map<std::uint64_t, std::string> integers{
        {1, "char"}, {2, "short"}, {4, "int"}, {8, "long"}, {16, "__int128"}};
    static const std::map<std::uint64_t, std::string> reals{
        {4, "float"}, {8, "double"}, {16, "long double"}};
    const ValueFormat format = format_of(type);
    const auto& names = format == ValueFormat::floating ? reals : integers;
    if (!names.contains(size)) {
        return array_spelling("unsigned char", size);
    }
    if (type->getName() == "bool") {
        return "_Bool";
    }
    return (format == ValueFormat::unsigned_integer ? "unsigned " : "") + names.at(size);
}

/// Unnamed bit-fields, which a debugger does not show.
std::string gap_of(std::uint64_t bits) {
    std::string text;
    for (; bits > 0; bits -= std::min<std::uint64_t>(bits, address_width)) {
        text += fmt::format("unsigned long : {}; ", std::min<std::uint64_t>(bits, address_width));
    }
    return text;
}

/// Those of bases too, by their offset in bits. Of members that overlap, the first is kept.
void collect_members(const llvm::DICompositeType& record, std::uint64_t start,
                     std::map<std::uint64_t, const llvm::DIDerivedType*>& found) {
    for (const llvm::DIDerivedType* member : members_of(record)) {
        const llvm::DICompositeType* inner = as_record(member->getBaseType());
        if (inner != nullptr && member->getName().empty()) {
            collect_members(*inner, start + member->getOffsetInBits(), found);
        } else if (first_scalar(member->getBaseType()) != nullptr) {
            found.emplace(start + member->getOffsetInBits(), member);
        }
    }
}

}  // namespace

bool DebugSpellings::show(const llvm::DIVariable& variable, Origin origin) {
    const Site& site = module_.origins[origin];
    if (!is_wanted_ || site.in_library || site.text != identifier(site.text) ||
        size_of(variable.getType()) == 0 || llvm::is_contained({"", "restrict"}, site.text)) {
        return false;
    }
    module_.declared_types.emplace(origin, object(variable.getType()));
    for (; !pending_.empty(); pending_.pop_front()) {
        record(*pending_.front(), true);
    }
    return true;
}

std::string DebugSpellings::object(const llvm::DIType* type) {
    type = bare(type);
    if (const llvm::DICompositeType* array = as_array(type)) {
        std::string text = object(array->getBaseType());
        const std::vector<std::uint64_t> lengths = lengths_of(*array);
        for (const std::uint64_t length : llvm::reverse(lengths)) {
            text = array_spelling(text, length);
        }
        return text;
    }
    if (const llvm::DICompositeType* composite = as_record(type)) {
        return record(*composite, true);
    }
    return format_of(type) == ValueFormat::pointer ? pointer_to(pointee_of(type))
                                                   : number_spelling(type);
}

std::string DebugSpellings::pointer_to(const llvm::DIType* type) {
    if (const llvm::DICompositeType* composite = as_record(type)) {
        return record(*composite, false) + "*";
    }
    return size_of(type) != 0 && as_array(type) == nullptr ? object(type) + "*" : "void*";
}

std::string DebugSpellings::record(const llvm::DICompositeType& type, bool by_value) {
    const auto [tag, is_new] = tags_.try_emplace(&type);
    if (is_new) {
        // The number also keeps it apart from the tags of C files.
        const std::string name = identifier(without_arguments(type.getName()));
        tag->second = fmt::format("{}_{}x", name.empty() ? "unnamed" : name, ++namesakes_[name]);
    }
    if (!by_value && is_new) {
        pending_.push_back(&type);
    } else if (by_value && printed_.insert(&type).second) {
        const std::string body = members(type);
        definitions_ += fmt::format("struct __attribute__((packed)) {} {};\n", tag->second, body);
    }
    return "struct " + tag->second;
}

std::string DebugSpellings::members(const llvm::DICompositeType& type) {
    std::map<std::uint64_t, const llvm::DIDerivedType*> found;
    collect_members(type, 0, found);
    std::string text = "{ ";
    std::set<std::string> names{"restrict"};
    std::uint64_t end = 0;
    for (const auto& [offset, member] : found) {
        const std::string name = identifier(member->getName());
        if (offset < end || name.empty() || !names.insert(name).second) {
            continue;
        }
        const std::uint64_t bits =
            member->isBitField() ? member->getSizeInBits() : 8 * size_of(member->getBaseType());
        text += fmt::format("{}__typeof__({}) {}{}; ", gap_of(offset - end),
                            object(member->getBaseType()), name,
                            member->isBitField() ? fmt::format(" : {}", bits) : "");
        end = offset + bits;
    }
    return text + gap_of(type.getSizeInBits() - std::min(end, type.getSizeInBits())) + "}";
}

}  // namespace plait::frontend::cxx
