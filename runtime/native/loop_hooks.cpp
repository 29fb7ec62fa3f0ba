#include <algorithm>

#include "runtime/native/bounds.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/memory.hpp"

namespace plait::runtime {

namespace {

void begin_iteration(Thread& thread, Frame& frame) {
    frame.branches = __plait_branches;
    frame.changed = false;
    frame.began = ++thread.clock;
    frame.first_observation = thread.observations.size();
}

void advance(Thread& thread) {
    Frame& frame = thread.frames.back();
    count_step(thread, frame.site);
    if ((frame.exit_depends_on_schedule || (frame.endless && machine->tracing)) &&
        exceeds_bound(frame.site, frame.index + 1)) {
        cut(frame.site, frame.endless ? CutReason::endless_loop : CutReason::loop);
    }
    ++frame.index;
    frame.context = 0;
    begin_iteration(thread, frame);
}

bool changed_memory_or_locks(Thread& thread, const Frame& frame) {
    while (!thread.blocks.empty() && !thread.blocks.back()->alive()) {
        thread.blocks.pop_back();
    }
    const bool keeps_block = !thread.blocks.empty() && thread.blocks.back()->born > frame.began;
    return frame.changed || thread.last_change > frame.began || keeps_block ||
           std::ranges::any_of(thread.held,
                               [&](const HeldMutex& held) { return held.since > frame.began; });
}

/// The model may know that an iteration matters although it changed nothing: others may have seen
/// it hold a lock, or a store that it left in its buffer may yet overwrite theirs.
bool model_goes_on(const Thread& thread, PointKey latch) {
    if (!machine->tracing) {
        return false;
    }
    const Waypoint* waypoint = machine->scheduler.guide().next_at({thread.id, false}, latch);
    return machine->scheduler.choose(2, waypoint != nullptr && waypoint->value != 0) != 0;
}

/// Parks the thread until running the iteration again might go differently.
void wait_for_news(Thread& thread, const Frame& frame) {
    std::vector<Observation> observed(
        thread.observations.begin() + static_cast<std::ptrdiff_t>(frame.first_observation),
        thread.observations.end());
    thread.observations.resize(frame.first_observation);
    std::erase_if(observed, [&](const Observation& observation) {
        const Object* object = observation.space == Space::memory
                                   ? machine->objects.near(observation.address)
                                   : nullptr;
        return object != nullptr && object->record.owner == thread.id && object->born > frame.began;
    });
    const bool chose = thread.last_choice > frame.began;
    const auto has_news = [&] {
        return chose || !std::ranges::all_of(observed, [&](const Observation& observation) {
                   return still_holds(thread, observation);
               });
    };
    thread.state = ThreadState::spinning;
    if (!await_step(frame.site, {.can_go = std::cref(has_news)})) {
        add_remark(remark_on(thread, Role::spins, frame.site));
        machine->scheduler.leave(ThreadState::spinning);
    }
    thread.state = ThreadState::active;
}

}  // namespace

extern "C" {

void __plait_loop_enter(plait_site site, int endless) {
    Thread& thread = current_thread();
    thread.frames.push_back(
        {.kind = ContextKind::iteration, .site = site, .endless = endless != 0});
    begin_iteration(thread, thread.frames.back());
}

void __plait_loop_leave(unsigned count) {
    auto& frames = current_thread().frames;
    frames.resize(frames.size() - count);
}

void __plait_loop_advance(void) {
    advance(current_thread());
}

void __plait_loop_carry(unsigned width, plait_value before, plait_value after) {
    Value& changed = current_thread().locals_changed;
    const Value differs = apply(Operator::not_equal, Value(width, before), Value(width, after));
    changed = changed.is_constant(0) ? differs : changed | differs;
}

int __plait_loop_latch(plait_site site) {
    Thread& thread = current_thread();
    Frame& frame = thread.frames.back();
    const Value locals_changed = std::exchange(thread.locals_changed, truth(false));
    Event event(EventKind::latch, {site});
    event.set_subject(locals_changed);
    const bool goes_on = locals_changed.bits != 0 || changed_memory_or_locks(thread, frame) ||
                         model_goes_on(thread, event.point());
    event->read = goes_on;
    event.complete();
    if (goes_on) {
        advance(thread);
        return 0;
    }
    wait_for_news(thread, frame);
    // The iteration did not happen, so neither did its branches.
    __plait_branches = frame.branches;
    begin_iteration(thread, frame);
    return 1;
}

}  // extern "C"

}  // namespace plait::runtime
