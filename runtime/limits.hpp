#pragma once

#include <cstdint>

/// See docs/limits.md.
namespace plait::runtime::limits {

inline constexpr std::uint32_t threads = 4096;
inline constexpr std::uint64_t main_stack_bytes = std::uint64_t{512} << 20;
inline constexpr std::uint64_t stack_bytes = std::uint64_t{64} << 20;
inline constexpr std::uint64_t object_bytes = std::uint64_t{1} << 32;
inline constexpr std::uint64_t mapping_bytes = std::uint64_t{1} << 40;
inline constexpr std::uint64_t objects = std::uint64_t{1} << 24;
/// A thread is cut after this many events, and every thread once the run has `run_events`.
inline constexpr std::uint64_t thread_events = 1'000'000;
inline constexpr std::uint64_t run_events = 4'000'000;
/// Loop iterations and calls of one thread, traced or not.
inline constexpr std::uint64_t thread_iterations = 200'000'000;
inline constexpr std::uint64_t output_bytes = std::uint64_t{1} << 20;
/// Of the monitor of a test of linearizability.
inline constexpr std::uint64_t table_entries = std::uint64_t{1} << 25;

}  // namespace plait::runtime::limits
