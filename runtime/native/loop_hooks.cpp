#include <algorithm>
#include <bit>
#include <functional>

#include "runtime/native/bounds.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/memory.hpp"
#include "runtime/native/serial_runs.hpp"

namespace plait::runtime {

namespace {

void begin_iteration(Thread& thread, Frame& frame) {
    frame.branches = __plait_branches;
    frame.changed = false;
    frame.began = ++thread.clock;
    frame.first_observation = thread.observations.size();
}

/// Whether the loop seems to be where it was before (Brent's cycle detection).
bool has_come_round(Frame& frame, std::uint64_t digest) {
    if (frame.earlier_digest == digest) {
        return true;
    }
    if (std::has_single_bit(frame.index + frame.laps)) {
        frame.earlier_digest = digest;
    }
    return false;
}

/// Only a graph can show that the set-up goes round for ever, so it ends once a loop seems to.
void watch_set_up(Frame& frame) {
    if (!machine->tracing &&
        has_come_round(frame, mix(machine->memory_digest, frame.steering.value_or(0)))) {
        if (is_running_serially()) {
            wait_serially(frame.site);
        }
        begin_tracing(frame.site);
    }
}

void watch_locals(Frame& frame) {
    frame.circles |= frame.steering && has_come_round(frame, *frame.steering);
}

void advance(Thread& thread) {
    Frame& frame = thread.frames.back();
    count_step(thread, frame.site);
    if (machine->tracing) {
        watch_locals(frame);
        // A circle that has no test of anything shared on it never comes to an exit.
        const bool endless = frame.endless || (frame.circles && !frame.exit_depends_on_schedule);
        if ((frame.exit_depends_on_schedule || endless) &&
            exceeds_bound(frame.site, frame.index + 1)) {
            cut(frame.site, endless ? CutReason::endless_loop : CutReason::loop);
        }
    }
    ++frame.index;
    frame.context = 0;
    frame.stutters = 0;
    begin_iteration(thread, frame);
}

bool keeps_block(Thread& thread, const Frame& frame) {
    while (!thread.blocks.empty() && !thread.blocks.back()->alive()) {
        thread.blocks.pop_back();
    }
    return !thread.blocks.empty() && thread.blocks.back()->born > frame.began;
}

bool changed_memory_or_locks(Thread& thread, const Frame& frame) {
    return frame.changed || thread.last_change > frame.began || keeps_block(thread, frame) ||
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

/// Says, until the thread goes on, whether running the iteration again might go differently.
std::function<bool()> watch_for_news(Thread& thread, const Frame& frame) {
    thread.watched.assign(
        thread.observations.begin() + static_cast<std::ptrdiff_t>(frame.first_observation),
        thread.observations.end());
    thread.observations.resize(frame.first_observation);
    std::erase_if(thread.watched, [&](const Observation& observation) {
        const Object* object = observation.space == Space::memory
                                   ? machine->objects.near(observation.address)
                                   : nullptr;
        return object != nullptr && object->record.owner == thread.id && object->born > frame.began;
    });
    return [&thread, chose = thread.last_choice > frame.began] {
        return chose || !std::ranges::all_of(thread.watched, [&](const Observation& observation) {
                   return still_holds(thread, observation);
               });
    };
}

/// The thread's latest look at the cell that its innermost loop waits for, if that is a blocked
/// call.
std::optional<TraceEvent> blocked_attempt(const Thread& thread) {
    const std::optional<Address> key = thread.frames.back().awaited_cell;
    for (TraceEvent index = machine->recorder.last_event() + 1; key && index-- > 0;) {
        const EventRecord& event = machine->recorder.event(index);
        if (event.thread == thread.id && event.operation.hidden && event.address == *key) {
            return index;
        }
    }
    return std::nullopt;
}

[[noreturn]] void spin_for_good(Thread& thread, SiteId site, bool is_parked) {
    const std::optional<TraceEvent> attempt = is_parked ? blocked_attempt(thread) : std::nullopt;
    add_remark(attempt ? remark_on(*attempt, Role::waits) : remark_on(thread, Role::spins, site));
    machine->scheduler.leave(ThreadState::spinning);
}

/// Parks the thread after a stutter. Where there are cycles, a witness may have it go on in vain.
void wait_for_news(Thread& thread, Frame& frame) {
    const std::function<bool()> has_news = watch_for_news(thread, frame);
    NextStep step;
    (machine->cyclic_loops.empty() ? step.can_go : step.is_worthwhile) = std::cref(has_news);
    // Pollers that hold a lock for a moment could wake each other for ever.
    if (++frame.stutters > machine->settings.unroll) {
        step.is_worthwhile = [&] { return !machine->scheduler.has_active_mover() && has_news(); };
    }
    thread.state = ThreadState::spinning;
    if (!await_step(frame.site, std::move(step))) {
        spin_for_good(thread, frame.site, true);
    }
    thread.state = ThreadState::active;
}

/// A lap whose locals stay, or go round in a circle, is likely a wait, of which a run gains little
/// by seeing more.
constexpr std::uint64_t effort_of_wait = 256;

Frame& outermost_cyclic(Thread& thread) {
    return *std::ranges::find_if(thread.frames, &Frame::is_cyclic);
}

std::uint64_t digest_of_locks(const Thread& thread) {
    std::uint64_t digest = 0;
    for (const HeldMutex& held : thread.held) {
        digest += mix(0, held.key);
    }
    return digest;
}

/// The latch of a cyclic loop leads back to its iteration, unless that leaves something behind.
void end_lap(Thread& thread, SiteId site, bool locals_changed) {
    Frame& frame = thread.frames.back();
    Event event(EventKind::latch, {site});
    event->operation.cyclic = true;
    event->operation.polls = frame.awaited_cell.has_value();
    event->operation.endless = frame.endless && !frame.may_end_in_call;
    const bool goes_on = keeps_block(thread, frame) || thread.last_meeting > frame.began ||
                         digest_of_locks(thread) != frame.locks ||
                         model_goes_on(thread, event.point());
    event->read = goes_on;
    const bool is_guided = machine->scheduler.guide().next_of({thread.id, false}) != nullptr;
    event.complete();
    if (goes_on) {
        advance(thread);
        return;
    }
    if (!locals_changed && !changed_memory_or_locks(thread, frame)) {
        thread.has_news = watch_for_news(thread, frame);
    }
    std::uint64_t& effort = outermost_cyclic(thread).effort;
    watch_locals(frame);
    ++frame.laps;
    effort +=
        locals_changed && !frame.circles && !machine->settings.is_trapped ? 1 : effort_of_wait;
    effort = is_guided ? 0 : effort;
    thread.note_change();
    begin_iteration(thread, frame);
    machine->scheduler.yield();
}

}  // namespace

extern "C" {

void __plait_loop_enter(plait_site site, unsigned way_out) {
    Thread& thread = current_thread();
    thread.frames.push_back({.kind = ContextKind::iteration,
                             .site = site,
                             .endless = way_out != PLAIT_OWN_EXIT,
                             .may_end_in_call = way_out == PLAIT_EXIT_IN_CALL});
    begin_iteration(thread, thread.frames.back());
}

int __plait_loop_header(plait_site site) {
    if (machine->cyclic_loops.empty()) {
        return 0;
    }
    Frame& frame = current_thread().frames.back();
    frame.is_cyclic = machine->cyclic_loops.contains(frame.site);
    if (frame.is_cyclic) {
        // Every lap is the same iteration, so what follows may always depend on the schedule.
        ++__plait_branches;
        frame.exit_depends_on_schedule = true;
        frame.locks = digest_of_locks(current_thread());
        Event(EventKind::header, {site}).complete();
    }
    return frame.is_cyclic;
}

/// Each lap begins with a step, at which the run leaves a thread that has nothing more to show.
void __plait_loop_resume(void) {
    Thread& thread = current_thread();
    const SiteId site = thread.frames.back().site;
    const std::function<bool()> has_news = std::exchange(thread.has_news, {});
    const auto is_parked = [&] { return has_news && !has_news(); };
    const bool is_tired =
        outermost_cyclic(thread).effort > effort_of_wait * machine->settings.unroll ||
        (exceeds_step_limits(thread) && outermost_cyclic(thread).effort > 0);
    thread.state = has_news ? ThreadState::spinning : ThreadState::active;
    if (await_step(site, {.is_worthwhile = [&] { return !is_tired && !is_parked(); }})) {
        thread.state = ThreadState::active;
        return;
    }
    if (machine->settings.is_trapped || is_parked()) {
        spin_for_good(thread, site, is_parked());
    }
    Event event(EventKind::cut, {site});
    event->operation.cut_reason = CutReason::laps;
    machine->scheduler.leave(ThreadState::stopped);
}

plait_value __plait_native_still_blocked(plait_site, unsigned, const plait_value* arguments) {
    current_thread().frames.back().awaited_cell = as_address(arguments[0]).address();
    return {};
}

void __plait_loop_leave(unsigned count) {
    auto& frames = current_thread().frames;
    frames.resize(frames.size() - count);
}

void __plait_loop_steering(plait_u64 digest) {
    current_thread().frames.back().steering = digest;
}

void __plait_loop_advance(void) {
    Thread& thread = current_thread();
    if (Frame& frame = thread.frames.back(); frame.steering) {
        watch_set_up(frame);
    }
    advance(thread);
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
    if (frame.is_cyclic) {
        end_lap(thread, site, locals_changed.bits != 0);
        return 0;
    }
    Event event(EventKind::latch, {site});
    event->operation.polls = frame.awaited_cell.has_value();
    event.set_subject(locals_changed);
    const bool goes_on = locals_changed.bits != 0 || changed_memory_or_locks(thread, frame) ||
                         model_goes_on(thread, event.point());
    event->read = goes_on;
    event.complete();
    if (goes_on) {
        watch_set_up(frame);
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
