// What the source says of the memory that a site works on. Only reports read it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace plait::frontend {

/// A type's layout, by which a report names an offset.
struct Shape {
    struct Member {
        /// Empty for an anonymous struct or union.
        std::string name;
        std::uint64_t offset = 0;
        /// A bit-field has that of its whole memory location.
        std::uint64_t size = 0;
        /// Null for a bit-field.
        std::shared_ptr<const Shape> shape;
    };

    /// A record's tag, or else its typedef.
    std::string name;
    std::uint64_t size = 0;
    std::vector<Member> members;
    bool is_record = false;
    /// Then `members` holds the first element.
    bool is_array = false;
};

/// The way by which an expression comes to an address: `&queue->slots[2].next` starts at `queue`.
struct Route {
    /// How far the address lies beyond a pointer; nothing if that is not a constant.
    using Distance = std::optional<std::int64_t>;

    struct Pointer {
        /// The local variable that holds it, if one does.
        std::string variable;
        std::shared_ptr<const Shape> pointee;
        Distance distance;
        /// It is subscripted or added to, so it points into an array.
        bool is_indexed = false;
    };

    enum class Start : std::uint8_t { elsewhere, parameter, local };

    /// Innermost first.
    std::vector<Pointer> pointers;
    /// The last member that the expression selects, if any.
    std::string member;
    /// `parameter` is the value that the caller passed; `local` is a variable of the function's.
    Start start = Start::elsewhere;
    unsigned parameter = 0;
    Distance from_start = 0;
};

struct Operands {
    /// Of an access: where its memory is, and the size of its type.
    std::optional<Route> memory;
    std::uint64_t size = 0;
    /// Of a call.
    std::vector<Route> arguments;
    /// The type that the accessed pointer, or the call's result, points to; null if none is known.
    std::shared_ptr<const Shape> pointee;
    /// The local variable that takes the call's result, and whether the function returns that.
    std::string receiver;
    bool is_returned = false;
};

}  // namespace plait::frontend
