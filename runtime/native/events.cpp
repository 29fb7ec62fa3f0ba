#include "runtime/native/events.hpp"

#include <bit>

#include "runtime/native/ending.hpp"
#include "runtime/native/serial_runs.hpp"

namespace plait::runtime {

PointKey key_of(Spot spot) {
    return point_key(current_thread().traced_frame(machine->recorder).key, spot.site, spot.ordinal);
}

Event::Event(const EventClass& what, Spot spot) {
    if (!machine->tracing) {
        return;
    }
    Recorder& recorder = machine->recorder;
    Thread& thread = current_thread();
    const Frame& frame = thread.traced_frame(recorder);
    EventRecord record{};
    record.operation.kind = what.kind;
    record.operation.order = what.order;
    record.operation.buffering = machine->buffering(what);
    record.operation.may_lag = machine->may_lag(what);
    record.operation.hidden = what.hidden;
    machine->tolerances.describe(record.operation, thread, spot.site);
    record.thread = thread.id;
    record.context = frame.context;
    record.site = spot.site;
    record.ordinal = spot.ordinal;
    index_ = recorder.append(recorder.area().events, record);
    record_ = &recorder.event(index_);
    point_ = point_key(frame.key, spot.site, spot.ordinal);
    thread.site = spot.site;
    ++thread.events;
    if (what.kind != EventKind::load && what.kind != EventKind::store) {
        thread.last_detour = thread.clock;
    }
    if (is_meeting(what.kind)) {
        thread.last_meeting = ++thread.clock;
    }
}

void Event::set_subject(const Value& subject) {
    set(record_->operation.subject, subject);
    record_->address = subject.address();
}

Value Event::result(unsigned width, Bits bits, Result which) {
    Value value(width, bits);
    if (which == value_result) {
        record_->read = bits;
    }
    if (index_ != no_event) {
        value.term = machine->recorder.term(Operator::variable, width, index_, which);
    }
    return value;
}

PointKey Event::point_of_commit() const {
    const Waypoint* waypoint = machine->scheduler.guide().next_at({record_->thread, false}, point_);
    return waypoint != nullptr && waypoint->issues ? point_ : 0;
}

void Event::complete() {
    if (index_ != no_event) {
        pass_waypoint({record_->thread, false}, point_, record_->read);
        if (current_thread().has_failed) {
            machine->scheduler.leave(ThreadState::stopped);
        }
    }
}

void Event::block_for_good() {
    record_->blocked = true;
    add_remark(index_ != no_event ? remark_on(index_, Role::waits)
                                  : remark_on(current_thread(), Role::waits, current_thread().site,
                                              record_->address));
    machine->scheduler.leave(ThreadState::active);
}

void pass_waypoint(Actor actor, PointKey point, Bits read) {
    Guide& guide = machine->scheduler.guide();
    if (const Waypoint* waypoint = guide.next_at(actor, point)) {
        Thread& thread = *machine->scheduler.find(actor.thread);
        // A model does not say what freed memory holds.
        if (((read ^ waypoint->value) & waypoint->mask) != 0 && !thread.has_failed) {
            diverge(thread, "an operation gave another result than the model predicted");
        }
        guide.pass(actor);
    }
}

std::uint32_t take_lag(const EventClass& what, Spot spot, OldStores::Name name) {
    if (!machine->old_stores.is_keeping() || !machine->may_lag(what)) {
        return 0;
    }
    const bool is_plain = what.kind != EventKind::try_lock && !is_atomic(what.order);
    return machine->old_stores.take_lag(name, key_of(spot), is_plain);
}

Value choose(Spot spot, std::uint32_t count, bool is_weak_failure) {
    if (is_running_serially()) {
        return {static_cast<unsigned>(std::bit_width(count - 1)),
                choose_serially(spot.site, count, true)};
    }
    begin_tracing(spot.site);
    Thread& thread = current_thread();
    Event event(EventKind::choice, spot);
    event->operation.alternatives = count;
    event->operation.weak = is_weak_failure;
    std::optional<std::uint32_t> wanted;
    if (const Waypoint* waypoint =
            machine->scheduler.guide().next_at({thread.id, false}, event.point())) {
        wanted = static_cast<std::uint32_t>(waypoint->value);
    }
    // The table of threads grows, but a replay's is never smaller than the saved run's was.
    const std::uint32_t alternatives =
        count != among_threads ? count : std::min(machine->thread_count, max_width);
    const std::uint32_t choice = machine->scheduler.choose(alternatives, wanted);
    if (choice != 0 && count != among_threads) {
        thread.last_choice = ++thread.clock;
    }
    const Value result =
        event.result(std::bit_width((count != among_threads ? count : max_width) - 1), choice);
    event.complete();
    return result;
}

void record_split(SiteId site, const Value& value) {
    Event event(EventKind::split, {site});
    event.set_subject(value);
    event->read = value.bits;
    ++__plait_branches;
    event.complete();
}

void screen_address(Spot spot, const Value& address, bool is_valid) {
    if (address.term == 0) {
        return;
    }
    const std::uint64_t branches = __plait_branches;
    auto& frames = current_thread().frames;
    frames.push_back(
        {.kind = ContextKind::split, .site = spot.site, .index = ~Address{spot.ordinal}});
    record_split(spot.site, address);
    if (is_valid) {
        Event(EventKind::merge, {spot.site, 1}).complete();
    }
    frames.pop_back();
    __plait_branches = branches;
}

Value merge_result(SiteId site, const Value& result) {
    Event event(EventKind::merge, {site, 1});
    machine->recorder.add_operand(result.operand(), result.bits);
    event.complete();
    return event.result(result.width, result.bits);
}

}  // namespace plait::runtime
