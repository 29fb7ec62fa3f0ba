#pragma once

#include "runtime/bits.hpp"

/// The keys of the runtime's own mutexes and hidden cells. No object lies this high.
namespace plait::runtime {

/// The monitor of a test of linearizability, and then a cell for each of its calls.
inline constexpr Address call_keys = Address{1} << 56;

/// A thread in n nested atomic sections holds the n mutexes from this one on.
inline constexpr Address section_key = Address{1} << 57;
inline constexpr Address deepest_section = 64;
/// How many allocations have failed.
inline constexpr Address failures_key = section_key + deepest_section;
/// How many threads there are, less one.
inline constexpr Address other_threads_key = failures_key + 1;

constexpr bool is_section_key(Address key) {
    return key - section_key < deepest_section;
}

/// A place for a freed block of this size that waits to be given out again.
constexpr Address pool_key(std::uint64_t size, std::uint32_t slot) {
    constexpr unsigned slot_bits = 24;
    return (Address{1} << 58) + (size << slot_bits) + slot;
}

/// Added to a heap block's address. Where leaks are looked for, that cell is 1 from the block's
/// allocation until it is freed.
inline constexpr Address block_keys = Address{1} << 59;

constexpr bool is_block_key(Address key) {
    return key / block_keys == 1;
}

/// Added to a heap block's address, for the cell that library/hazard_pointers.c describes.
inline constexpr Address hazard_keys = Address{1} << 60;
inline constexpr Bits retired_bit = 1;
inline constexpr Bits one_reuse = Bits{1} << 32;

/// What counts as a pointer in the search for leaks: an aligned word, without the tag that its top
/// bits may hold.
inline constexpr unsigned pointer_bytes = 8;
inline constexpr unsigned untagged_width = 48;

}  // namespace plait::runtime
