#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace plait::differential {

/// What a way of backing off remembers from one time to the next.
enum class IdleState : std::uint8_t {
    none,
    in_register,
    capped_in_memory,
    grows_in_memory,
    grows_in_shared_memory
};

/// C that only passes time. Its variables reach nothing else, so the oracle leaves them out.
struct BackOff {
    IdleState memory;
    std::string_view statement;
    /// A declaration for the function that has the statement.
    std::string_view local = {};
    /// For file scope, where names end in `$`.
    std::string_view definitions = {};
};

/// The first only yields.
std::span<const BackOff> back_offs();

}  // namespace plait::differential
