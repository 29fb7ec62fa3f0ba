#pragma once

#include <compare>
#include <cstdint>

#include "search/types.hpp"

namespace plait::search {

/// What an instruction does to the history.
struct WeakStep {
    enum class Act : std::uint8_t {
        /// It contends for the location.
        access,
        /// It is an event, and no more than that.
        pass,
        /// No store to the location before this one can be read any more.
        overwrite,
        fence,
        /// The location is a number for the barrier.
        arrive,
        /// The location carries to a join what threads knew when they ended.
        end,
        join,
    };

    Act act = Act::access;
    std::uint32_t location = none;
    MemoryOrder order = MemoryOrder::plain;
    MemoryOrder failure_order = MemoryOrder::plain;
    bool reads = false;
    bool may_write = false;
    bool surely_writes = false;
    bool lags = false;
    /// Its write conflicts with nothing.
    bool is_early = false;
    /// How many threads fill the barrier's round.
    std::uint32_t arrivals = 0;

    auto operator<=>(const WeakStep&) const = default;
};

}  // namespace plait::search
