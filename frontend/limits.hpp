#pragma once

#include <cstdint>

/// See docs/limits.md.
namespace plait::frontend::limits {

inline constexpr std::uint64_t source_bytes = std::uint64_t{64} << 20U;
/// In all functions that the entry function can reach.
inline constexpr std::uint64_t operations = 1'000'000;
/// Parsing and lowering recurse once for each operand of a long sum or arm of an else-if chain.
inline constexpr unsigned stack_bytes = 512U << 20U;

}  // namespace plait::frontend::limits
