#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frontend/operands.hpp"

namespace plait::drivers {

/// Which of the parts at an offset is meant.
struct WantedPart {
    /// Of an access; 0 for the smallest part, whatever its size.
    std::uint64_t size = 0;
    /// The member that the source names, which tells apart those of a union and bit-fields.
    std::string_view member = {};
    /// The largest part that starts there instead, as for a pointer.
    bool is_largest = false;
};

struct ShapePath {
    /// ".cells[2].next", and "+N" for what is left of the offset.
    std::string text;
    /// It names just the bytes that were wanted.
    bool is_exact = false;
    bool has_member = false;
    /// It ends in an array of scalars, which may be storage for other objects.
    bool is_in_storage = false;
    /// It ends at a struct or a union.
    bool is_record = false;

    /// Higher for a path that is more likely the one meant.
    int merit() const {
        return (is_exact ? 4 : 0) + (has_member ? 2 : 0) + (is_in_storage ? 0 : 1);
    }
};

ShapePath path_in(const frontend::Shape* shape, std::uint64_t offset, const WantedPart& wanted);

/// Each translation unit has its own shapes.
bool is_same_type(const frontend::Shape& one, const frontend::Shape& other);

/// Whether `outer` has a part of type `inner` at the offset, or is one.
bool has_part(const frontend::Shape& outer, std::uint64_t offset, const frontend::Shape& inner);

}  // namespace plait::drivers
