#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "drivers/system/refusal.hpp"

namespace plait::drivers {

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string_view::npos)
           << "looked for \"" << part << "\" in:\n"
           << text;
}

/// Why `action` is refused.
template <class Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "(accepted)";
}

}  // namespace plait::drivers
