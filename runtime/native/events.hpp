#pragma once

#include <cstdint>
#include <optional>

#include "runtime/native/machine.hpp"
#include "runtime/native/value.hpp"

namespace plait::runtime {

/// Where, within the current frame, an event happens.
struct Spot {
    SiteId site;
    std::uint32_t ordinal = 0;

    Spot next() const { return {site, ordinal + 1}; }
};

PointKey key_of(Spot spot);

/// An event of the current thread, being recorded. During set-up it goes nowhere.
class Event {
public:
    Event(const EventClass& what, Spot spot);
    Event(EventKind kind, Spot spot) : Event(EventClass{kind}, spot) {}
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    EventRecord* operator->() { return record_; }
    EventRecord& operator*() { return *record_; }
    /// `no_event` during set-up.
    TraceEvent index() const { return index_; }
    PointKey point() const { return point_; }
    /// The point by which waypoints name the commit of its store, or 0 if they do not.
    PointKey point_of_commit() const;

    /// Sets an operand's term; `operand` points into the record's operation.
    void set(TraceTerm& operand, const Value& value) const {
        operand = index_ == no_event ? 0 : value.operand();
    }
    void set_subject(const Value& subject);
    /// One of the event's results, with a term of its own.
    Value result(unsigned width, Bits bits, Result which = value_result);
    /// The event is done. If it is a waypoint, what it read must be what the model predicted.
    void complete();
    /// The run has ended with the thread still waiting to do this.
    [[noreturn]] void block_for_good();

private:
    static inline EventRecord untraced{};

    EventRecord* record_ = &untraced;
    TraceEvent index_ = no_event;
    PointKey point_ = 0;
};

/// Checks a completed event against the actor's next waypoint.
void pass_waypoint(Actor actor, PointKey point, Bits read);

/// What a thread waits for before such an event. `can_go` is empty if it never blocks.
inline NextStep step_of(const EventClass& event, std::function<bool()> can_go = {}) {
    return {std::move(can_go), machine->buffering(event) == Buffering::drains};
}

/// Waits for the current thread's turn; see Scheduler::await_turn.
inline bool await_step(SiteId site, NextStep step = {}) {
    current_thread().site = site;
    return machine->scheduler.await_turn(std::move(step));
}

/// How many stores to its location the current thread's next access lags behind.
std::uint32_t take_lag(const EventClass& what, Spot spot, OldStores::Name name);

/// A nondeterministic choice among `count` alternatives, or `among_threads`.
Value choose(Spot spot, std::uint32_t count, bool is_weak_failure = false);

/// Whether something happens that no run needs to, and that so is no way out of a livelock.
inline Value may_happen(Spot spot) {
    return choose(spot, 2, true);
}

/// Records a branch with one direction for each value.
void record_split(SiteId site, const Value& value);
/// For a site that the request wants screened: the valid addresses, and only they, lead on.
void screen_address(Spot spot, const Value& address, bool is_valid);
/// Where the directions of a split come together again.
Value merge_result(SiteId site, const Value& result);

/// Calls `use` with the bits of `value`, at an execution point that includes them if they depend on
/// the schedule. So `use` may treat them as constant; any other value is a goal.
template <class Use>
Value with_constant(SiteId site, const Value& value, Use use) {
    if (value.term == 0) {
        return use(value.address());
    }
    record_split(site, value);
    auto& frames = current_thread().frames;
    frames.push_back({.kind = ContextKind::split, .site = site, .index = value.address()});
    const Value result = use(value.address());
    frames.pop_back();
    return merge_result(site, result);
}

/// Calls `act` at an execution point of its own. `with_constant` takes the ordinals 0 and 1, so a
/// hook needs one such aside for each split that follows another.
template <class Act>
Value aside(SiteId site, std::uint32_t number, Act act) {
    constexpr std::uint64_t above_all_addresses = std::uint64_t{1} << 62;
    auto& frames = current_thread().frames;
    frames.push_back(
        {.kind = ContextKind::split, .site = site, .index = above_all_addresses + number});
    const Value result = act();
    frames.pop_back();
    return result;
}

/// The first ordinal that `with_constant` leaves free.
inline Spot beside_split(SiteId site) {
    return {site, 2};
}

}  // namespace plait::runtime
