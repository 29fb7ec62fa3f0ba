#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plait::frontend {

/// What an aligned scalar `volatile` access is.
enum class VolatileAccess : std::uint8_t { plain, relaxed, acquire_release };

inline constexpr std::array volatile_accesses{VolatileAccess::plain, VolatileAccess::relaxed,
                                              VolatileAccess::acquire_release};

constexpr std::string_view name_of(VolatileAccess access) {
    switch (access) {
        case VolatileAccess::plain: return "plain";
        case VolatileAccess::relaxed: return "relaxed";
        case VolatileAccess::acquire_release: break;
    }
    return "acquire-release";
}

/// One of ThreadSanitizer's `race:` or `race_top:` lines.
struct Suppression {
    std::string pattern;
    /// It matches only the function that makes the access, not its callers or the variable.
    bool top_only = false;

    std::string text() const { return (top_only ? "race_top:" : "race:") + pattern; }
    bool operator==(const Suppression&) const = default;
};

/// What the user allows a program that C would not.
struct Leniency {
    VolatileAccess volatile_access = VolatileAccess::plain;
    std::vector<Suppression> suppressions = {};
    /// A register that has no value yet is 0.
    bool uninitialized_reads = false;
    /// The library models go on after it where they can.
    bool lock_misuse = false;

    bool operator==(const Leniency&) const = default;
};

}  // namespace plait::frontend
