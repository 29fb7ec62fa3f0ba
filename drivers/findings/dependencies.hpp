#pragma once

#include <vector>

#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Two steps of a run that touch the same memory or lock, in the order in which they took effect.
/// A buffered store takes effect at its commit, but is named by its own event. An access that
/// lags takes effect before the store that it missed.
struct Dependency {
    /// `no_event` for what was there before tracing began.
    runtime::TraceEvent first;
    runtime::TraceEvent second;
    /// The second reads what the first wrote. Otherwise it overwrites what the first read or wrote.
    bool reads;

    bool operator==(const Dependency&) const = default;
};

bool is_buffered(const runtime::EventRecord& event);

/// Only the immediate ones; the rest follow from them.
std::vector<Dependency> dependencies_of(const runtime::Trace& trace);

bool crosses_threads(const runtime::Trace& trace, const Dependency& dependency);

}  // namespace plait::drivers
