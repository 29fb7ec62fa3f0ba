#pragma once

#include <map>
#include <set>

#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// What the order of a trace's events does not show by itself.
struct Interplay {
    /// For a read, the store of another thread that it read.
    std::map<runtime::TraceEvent, runtime::TraceEvent> sources;
    /// For a load, the still buffered store of its thread that it overtook, where that helps to
    /// make a run which no sequentially consistent one is like.
    std::map<runtime::TraceEvent, runtime::TraceEvent> overtaken;
    /// Those stores, and the others whose memory another thread accessed while they were buffered.
    std::set<runtime::TraceEvent> delayed;
};

Interplay interplay_of(const runtime::Trace& trace);

}  // namespace plait::drivers
