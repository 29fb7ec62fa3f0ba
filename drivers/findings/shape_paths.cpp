#include "drivers/findings/shape_paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace plait::drivers {
namespace {

using frontend::Shape;

bool covers(const Shape::Member& member, std::uint64_t offset) {
    return offset >= member.offset && offset - member.offset < member.size;
}

}  // namespace

ShapePath path_in(const Shape* shape, std::uint64_t offset, const WantedPart& wanted) {
    const bool is_whole = offset == 0 && (shape == nullptr || wanted.size == shape->size);
    ShapePath here{offset == 0 ? "" : fmt::format("+{}", offset),
                   is_whole || (offset == 0 && wanted.size == 0)};
    here.is_record = shape != nullptr && shape->is_record;
    if (shape == nullptr || (offset == 0 && wanted.is_largest)) {
        return here;
    }
    // Nobody knows the inside of the system's locks.
    if (shape->is_record && shape->members.empty() && wanted.size == 0 && !wanted.is_largest) {
        here.text.clear();
    }
    std::optional<ShapePath> best;
    for (const Shape::Member& member : shape->members) {
        const bool is_named = !member.name.empty() && member.name == wanted.member;
        if (!shape->is_array &&
            (!covers(member, offset) || (member.shape == nullptr && !is_named))) {
            continue;
        }
        ShapePath path =
            path_in(member.shape.get(), (offset - member.offset) % member.size, wanted);
        path.text.insert(0, shape->is_array       ? fmt::format("[{}]", offset / member.size)
                            : member.name.empty() ? ""
                                                  : "." + member.name);
        path.has_member |= is_named;
        path.is_in_storage |= shape->is_array && member.shape->members.empty();
        if (!best || path.merit() > best->merit()) {
            best = std::move(path);
        }
    }
    return best && (best->is_exact || !is_whole) ? *best : here;
}

bool is_same_type(const Shape& one, const Shape& other) {
    return one.name == other.name && one.size == other.size && one.is_record == other.is_record &&
           one.members.size() == other.members.size();
}

bool has_part(const Shape& outer, std::uint64_t offset, const Shape& inner) {
    return (offset == 0 && is_same_type(outer, inner)) ||
           std::ranges::any_of(outer.members, [&](const Shape::Member& member) {
               return member.shape != nullptr && (outer.is_array || covers(member, offset)) &&
                      has_part(*member.shape, (offset - member.offset) % member.size, inner);
           });
}

}  // namespace plait::drivers
