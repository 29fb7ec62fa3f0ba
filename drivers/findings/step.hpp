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
    /// What a store buffer or an old store has to do with the step, if that matters.
    std::string remark = {};
    /// Indices of steps: another thread's store that this one read, and the commit of this store.
    std::optional<std::size_t> source = {};
    std::optional<std::size_t> commit = {};
    /// Of a step that lags: the earlier store that comes after it in the order of coherence.
    std::optional<std::size_t> missed = {};
    /// A store whose wait in the buffer matters.
    bool buffered = false;
    /// Its event; or for a thread that is stuck, the one at which another took the awaited mutex.
    runtime::TraceEvent event = runtime::no_event;
    runtime::TraceEvent held_since = runtime::no_event;
    /// If `location` is in a wrapper, the line that called it.
    Location caller = {};
    /// The memory order of an atomic access or a fence, and the one that it should have had.
    std::string order = {};
    std::string needed_order = {};

    const Location& shown() const { return caller.known() ? caller : location; }
    /// What a reader should notice, or empty.
    std::string aside() const {
        const std::string weak = needed_order.empty() ? "" : "too weak: needs " + needed_order;
        return weak + (weak.empty() || remark.empty() ? "" : "; ") + remark;
    }
    std::string sentence() const { return aside().empty() ? text : text + " (" + aside() + ")"; }
};

/// Under TSO, a load that went ahead while an earlier store of its thread was still buffered.
struct Overtaking {
    runtime::ThreadId thread = 0;
    /// The texts name the memory.
    StackedNote store;
    StackedNote load;
};

struct ThreadNote {
    runtime::ThreadId thread = 0;
    StackedNote note;
};

/// Under RC11, a load that read an old store, or a store that took effect before an earlier one.
struct LaggingAccess {
    ThreadNote access;
    bool writes = false;
    /// The store that it read or follows, unless that is the initial value; and the next one.
    std::optional<ThreadNote> source;
    ThreadNote missed;
};

/// An atomic access that would have helped to order two racing ones, had it been stronger.
struct WeakAccess {
    runtime::ThreadId thread = 0;
    StackedNote note;
    std::string order;
    std::string needed_order;
};

/// A violation that a run went past.
struct PassedNote {
    /// The text is its kind.
    StackedNote culprit;
    /// The other access of a race.
    std::optional<StackedNote> rival;
};

/// A name that the report has given to some memory.
struct NamedMemory {
    std::string name;
    /// Where it was allocated or declared, and what it is.
    StackedNote note;
};

}  // namespace plait::drivers
