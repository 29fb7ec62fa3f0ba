#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

/// The values `lowest + offset`, modulo 2^64, for each offset from 0 to `span`.
struct InputRange {
    std::uint64_t lowest = 0;
    std::uint64_t span = 0;
    InputFormat format = InputFormat::unsigned_integer;
};

/// Decides what the inputs of a run are.
class Inputs {
public:
    void steer(const RunRequest& request);
    /// The saved offset, or else `wanted`, or else the policy's. It may be above the span.
    std::uint64_t take(ThreadId thread, PointKey point, const InputRange& range,
                       std::optional<std::uint64_t> wanted);

private:
    std::uint64_t draw(const InputRange& range);

    std::unordered_map<ThreadId, std::deque<std::uint64_t>> saved_;
    /// In a trap, each lap repeats the inputs of the one before, which passed its assumptions.
    std::unordered_map<PointKey, std::uint64_t> latest_;
    bool is_trapped_ = false;
    bool is_random_ = false;
    std::uint64_t seed_ = 0;
    std::uint64_t draws_ = 0;
};

}  // namespace plait::runtime
