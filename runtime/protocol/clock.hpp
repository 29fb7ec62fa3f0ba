#pragma once

#include <cstdint>

namespace plait::runtime {

/// The hidden cell that counts readings of the clock, as in the library's clock.c.
inline constexpr std::uint64_t clock_key = std::uint64_t{1} << 61;
/// The stand-in clock is defined for this many readings, and no proof speaks of more.
inline constexpr std::uint64_t clock_readings = std::uint64_t{1} << 27;

}  // namespace plait::runtime
