#pragma once

#include "runtime/native/machine.hpp"

/// What keeps a run finite.
namespace plait::runtime {

/// Stops the current thread for good, unless a model leads it further.
void cut(SiteId site, CutReason reason);

inline bool exceeds_bound(SiteId site, std::uint64_t rounds) {
    if (rounds <= machine->settings.unroll) {
        return false;
    }
    const auto raised = machine->raised_bounds.find(site);
    return raised == machine->raised_bounds.end() || rounds > raised->second;
}

inline bool exceeds_step_limits(const Thread& thread) {
    return thread.iterations > limits::thread_iterations ||
           (machine->tracing && (thread.events > limits::thread_events ||
                                 machine->recorder.area().events.size > limits::run_events));
}

void reach_step_limit(Thread& thread, SiteId site);

/// Counts one iteration or call against the step limits.
inline void count_step(Thread& thread, SiteId site) {
    ++thread.iterations;
    if (exceeds_step_limits(thread)) {
        reach_step_limit(thread, site);
    }
}

}  // namespace plait::runtime
