#pragma once

#include <optional>

#include "search/witness/retrace.hpp"

namespace plait::search {

/// A path may leave a rolled loop too early. The thread then runs the missing laps alone,
/// which may or may not disturb the rest.
struct Padding {
    /// When it enters the loop, and not when it leaves.
    bool comes_first = true;
    /// Laps to add for the thread that ends the path, if it does so inside a loop.
    std::uint32_t final_laps = 0;
};

/// The path in the problem's own steps; empty if it takes more laps than there are.
std::optional<Path> unroll(const Program& program, const Path& rolled, Padding padding);

}  // namespace plait::search
