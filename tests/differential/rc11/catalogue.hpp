#pragma once

#include <span>
#include <string_view>

namespace plait::differential::rc11 {

/// A litmus test, and what RC11 says of it.
struct Classic {
    std::string_view name;
    /// As `parse_litmus` reads it.
    std::string_view text;
    /// The digits of an outcome, or a kind of violation.
    std::string_view behaviour;
    bool is_allowed;
};

/// The enumerator is tested on these, and the generator varies them.
std::span<const Classic> catalogue();

}  // namespace plait::differential::rc11
