#include "tests/differential/rc11/verdicts.hpp"

#include <algorithm>

namespace plait::differential::rc11 {
namespace {

/// Stores become visible at last, so a thread spins for good only if its lap would come again on
/// the last stores in coherence order.
bool spins_for_good(const Execution& execution, const Thread& thread) {
    for (int number = thread.spins_from; number < std::ssize(execution.events); ++number) {
        const Event& event = execution.events[number];
        // An unlock reads the thread's own lock.
        if (event.thread != thread.caller.thread || event.kind != Kind::read ||
            (event.of_library && event.order == Order::release)) {
            continue;
        }
        if (event.fails_weakly ||
            event.value != execution.events[last_write(execution, event.location)].value) {
            return false;
        }
    }
    return true;
}

bool awaits_itself(const Execution& execution, const Thread& thread,
                   const Interpreter& interpreter) {
    const Action action = interpreter.next_of(thread).action;
    if (action != Action::lock && action != Action::spin_lock) {
        return false;
    }
    const int lock = last_write(execution, interpreter.location_of(thread));
    return execution.events[lock].thread == thread.caller.thread;
}

}  // namespace

void judge_memory(const Execution& execution, const Axioms& axioms, bool races, Truth& truth) {
    if (races && axioms.has_race(true)) {
        (axioms.has_race(false) ? truth.violations : truth.arguable).insert("data-race");
    }
    const std::vector<Event>& events = execution.events;
    for (int end = 0; end < std::ssize(events); ++end) {
        if (events[end].kind != Kind::free) {
            continue;
        }
        const Relation run_order = axioms.run_order();
        for (int use = 0; use < std::ssize(events); ++use) {
            if (use == end || axioms.happens_before(use, end) ||
                Memory::object_of(events[use].location) !=
                    Memory::object_of(events[end].location)) {
                continue;
            }
            // A use that comes first in every run is a race at least.
            (run_order.has(use, end) ? truth.arguable : truth.violations)
                .insert(events[use].kind == Kind::free ? "double-free" : "use-after-free");
        }
    }
}

void judge_threads(const Execution& execution, const std::vector<Thread>& threads,
                   const Interpreter& interpreter, Flaw flaw, Truth& truth) {
    bool is_stuck = threads.front().state.status != Status::ended;
    bool spins = false;
    for (const Thread& thread : threads) {
        const Status status = thread.state.status;
        if (status == Status::failed) {
            truth.violations.insert(thread.violation.kind);
            if (thread.violation.alias != nullptr) {
                truth.arguable.insert(thread.violation.alias);
            }
        }
        is_stuck &= status != Status::failed && status != Status::assumed_away;
        if (thread.spins_from != no_event) {
            spins = true;
            is_stuck &= flaw == Flaw::livelock_on_old_stores || spins_for_good(execution, thread);
        }
    }
    if (!is_stuck) {
        return;
    }
    truth.violations.insert(spins ? "livelock" : "deadlock");
    for (const Thread& thread : threads) {
        if (thread.caller.is_at_barrier) {
            truth.arguable.insert("barrier-misuse");
        }
        if (thread.can_run() && awaits_itself(execution, thread, interpreter)) {
            truth.arguable.insert("lock-misuse");
        }
    }
}

}  // namespace plait::differential::rc11
