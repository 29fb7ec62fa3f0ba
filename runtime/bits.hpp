#pragma once

#include <cstdint>

namespace plait::runtime {

/// A scalar of up to 128 bits, zero-extended.
__extension__ using Bits = unsigned __int128;
__extension__ using SignedBits = __int128;
using Address = std::uint64_t;
using SiteId = std::uint32_t;
/// Stable over the runs of one check; the main thread is 0.
using ThreadId = std::uint32_t;

inline constexpr unsigned max_width = 128;
inline constexpr unsigned address_width = 64;

constexpr Bits low_bits(unsigned width) {
    return width >= max_width ? ~Bits{0} : (Bits{1} << width) - 1;
}

constexpr SignedBits as_signed(Bits bits, unsigned width) {
    return static_cast<SignedBits>(bits << (max_width - width)) >> (max_width - width);
}

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
    const Bits product = Bits{seed ^ 0x9e3779b97f4a7c15} * (value * 2 + 0xd6e8feb86659fd93);
    const auto folded = static_cast<std::uint64_t>(product ^ (product >> 64)) + value;
    return (folded ^ (folded >> 29)) * 0xbf58476d1ce4e5b9;
}

constexpr std::uint64_t mix_bits(std::uint64_t seed, Bits value) {
    return mix(mix(seed, static_cast<std::uint64_t>(value)),
               static_cast<std::uint64_t>(value >> 64));
}

}  // namespace plait::runtime
