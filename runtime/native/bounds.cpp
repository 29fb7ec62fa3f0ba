#include "runtime/native/bounds.hpp"

#include <algorithm>

#include "runtime/native/events.hpp"

namespace plait::runtime {

void cut(SiteId site, CutReason reason) {
    begin_tracing(site);
    Scheduler& scheduler = machine->scheduler;
    const ThreadId thread = current_thread().id;
    const bool guided = scheduler.guide().next_of({thread, false}) != nullptr ||
                        scheduler.guide().next_of({thread, true}) != nullptr;
    if (scheduler.choose(2, guided) == 0) {
        Event event(EventKind::cut, {site});
        event->operation.cut_reason = reason;
        event->operation.cyclic = current_thread().frames.back().circles;
        scheduler.leave(ThreadState::stopped);
    }
}

/// A set-up that counts in memory never comes back to a state. If its loop has no counter of its
/// own, a graph may yet show that the count does not matter, so that gets one try.
void reach_step_limit(Thread& thread, SiteId site) {
    const auto may_wait = [](const Frame& frame) {
        constexpr std::uint64_t many_iterations = 1 << 16;
        return frame.steering && !frame.endless && frame.index >= many_iterations;
    };
    if (!machine->tracing && std::ranges::any_of(thread.frames, may_wait)) {
        begin_tracing(site);
        thread.iterations = 0;
    } else {
        cut(site, CutReason::step_limit);
    }
}

}  // namespace plait::runtime
