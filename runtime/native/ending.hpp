#pragma once

#include <string_view>

#include "runtime/native/thread.hpp"
#include "runtime/protocol/trace.hpp"

/// The ways in which a run ends. Each writes the outcome and ends the process.
namespace plait::runtime {

/// A remark is made while its thread is still at the place, which is when a debugger should stop.
Remark offered(const Remark& remark);
/// Where the thread is now.
Remark remark_on(Thread& thread, Role role, SiteId site, Address address = 0);
Remark remark_on(TraceEvent event, Role role);
void add_remark(const Remark& remark);

/// For a violation that its remarks already place.
[[noreturn]] void fail(ViolationKind kind, std::string_view message);
/// For a violation by the current thread. If the run goes past it, only the thread stops.
[[noreturn]] void fail(ViolationKind kind, SiteId site, std::string_view message,
                       Address address = 0);
/// The same for a violation that other schedules may not have at this point. If the run goes past
/// it, this returns, and the thread stops after the event: the graph needs that to find a way on.
void fail_with_event(ViolationKind kind, SiteId site, std::string_view message,
                     Address address = 0);
void fail_with_event(ViolationKind kind, const Remark& culprit, std::string_view message);
/// Returns if the run goes past it.
void fail_race(TraceEvent event, TraceEvent rival, bool with_free);
[[noreturn]] void refuse(SiteId site, std::string_view message);
[[noreturn]] void diverge(Thread& thread, std::string_view message);
/// Nobody can move: the program has finished, or is stuck.
[[noreturn]] void conclude();

/// Turns a fault in the instrumented code, such as a stack overflow, into an outcome.
void catch_fatal_signals();

}  // namespace plait::runtime
