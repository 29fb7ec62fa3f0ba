#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "runtime/bits.hpp"

/// What a trace says of a test of linearizability. See docs/linearizability.md.
namespace plait::runtime {

inline constexpr unsigned most_callers = 8;
inline constexpr unsigned most_calls_each = 15;
inline constexpr unsigned most_operations = 16;

/// A number of calls for each caller, in four bits each.
using CallCounts = std::uint32_t;

constexpr unsigned count_for(CallCounts counts, unsigned caller) {
    return counts >> 4 * caller & most_calls_each;
}

constexpr CallCounts one_call_of(unsigned caller) {
    return CallCounts{1} << 4 * caller;
}

/// PLAIT_NOTHING and PLAIT_EMPTY of <plait/linearizable.h>.
inline constexpr std::int64_t no_result = std::numeric_limits<std::int64_t>::min();
inline constexpr std::int64_t empty_result = no_result + 1;

/// What an event of the test's own does.
enum class CallPart : std::uint8_t {
    none,
    begins,
    returns,
    /// It tells other callers of a return, or learns of one.
    orders,
    /// The main thread waits for the verdict, or reads what the callers did.
    judges,
};

/// PLAIT_UNIQUE.
inline constexpr std::int8_t unique_arguments = -1;

struct TestRecord {
    std::uint8_t callers;
    std::uint8_t calls_each;
    std::uint8_t operation_count;
    /// Some operation belongs to one caller.
    bool has_roles;
    /// Some operation is meant to wait.
    bool has_waits;
    bool has_model;
    /// Calls are ordered by happens-before, and not by time.
    bool is_causal;
    std::array<std::array<char, 48>, most_operations> names;
    /// How many arguments of each are tried, or `unique_arguments`.
    std::array<std::int8_t, most_operations> arguments;
};

/// A call that has begun.
struct CallRecord {
    /// The main thread's calls are those of a serial run, which has no events.
    ThreadId thread;
    std::uint8_t caller;
    std::uint8_t operation;
    bool has_argument;
    bool has_returned;
    /// With another result, or with none if `expected` is empty, the history would be linearizable.
    bool is_blamed;
    std::uint8_t expected_count;
    /// Indices of events.
    std::uint32_t begin;
    std::uint32_t end;
    /// In a causal test: the calls of other callers that it is known to follow.
    CallCounts follows;
    std::int64_t argument;
    std::int64_t result;
    /// The first few.
    std::array<std::int64_t, 8> expected;
};

}  // namespace plait::runtime
