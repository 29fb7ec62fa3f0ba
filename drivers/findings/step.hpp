#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "drivers/findings/location.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// A line of the trace that a report shows.
struct Step {
    runtime::ThreadId thread = 0;
    Location location;
    std::string text;
    /// Where the run failed, or the other access of a race.
    bool marked = false;
    std::uint64_t omitted_before = 0;
    /// What a store buffer has to do with the step, if that matters.
    std::string remark = {};
    /// Indices of steps: another thread's store that this one read, and the commit of this store.
    std::optional<std::size_t> source = {};
    std::optional<std::size_t> commit = {};
    /// A store whose wait in the buffer matters.
    bool buffered = false;
    /// Its event; or for a thread that is stuck, the one at which another took the awaited mutex.
    runtime::TraceEvent event = runtime::no_event;
    runtime::TraceEvent held_since = runtime::no_event;

    /// The text with the remark.
    std::string sentence() const { return remark.empty() ? text : text + " (" + remark + ")"; }
};

/// Under TSO, a load that went ahead while an earlier store of its thread was still buffered.
struct Overtaking {
    runtime::ThreadId thread = 0;
    /// The texts name the memory.
    Note store;
    Note load;
};

}  // namespace plait::drivers
