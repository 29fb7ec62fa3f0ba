#pragma once

#include <optional>

#include "search/witness/retrace.hpp"

namespace plait::search {

/// An itinerary may leave a rolled loop too early. The thread then runs the missing laps alone,
/// which may or may not disturb the rest.
struct Padding {
    /// When it enters the loop, and not when it leaves.
    bool comes_first = true;
    /// Laps to add for the thread that ends the itinerary, if it does so inside a loop.
    std::uint32_t final_laps = 0;
};

/// The itinerary in the problem's own steps; empty if it takes more laps than there are.
std::optional<Itinerary> unroll(const Program& program, const Itinerary& rolled, Padding padding);

}  // namespace plait::search
