#include "runtime/native/bounds.hpp"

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

}  // namespace plait::runtime
