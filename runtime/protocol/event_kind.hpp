#pragma once

#include <cstdint>

namespace plait::runtime {

enum class EventKind : std::uint8_t {
    // Steps, which the scheduler orders.
    start,
    end,
    create,  // address: the child's id
    join,    // address: the id of the thread waited for
    load,
    store,
    update,  // a read and a write in one step, perhaps conditional or blocking
    commit,  // a buffered store or unlock reaches memory
    fence,
    free,   // of a heap block or a local
    pages,  // a change of whole pages
    lock,
    try_lock,
    unlock,
    is_locked,
    barrier_arrive,  // an update of the barrier's hidden cell
    barrier_leave,   // waits on that cell for the round to fill

    // What a thread does alone, between steps.
    holds,     // asks whether this thread holds a mutex
    allocate,  // a heap block
    choice,
    input,  // subject: the highest offset from its lowest value; `written`: its value
    audit,  // the search for leaks at the end of the program
    apply,  // an uninterpreted function
    branch,
    split,  // a branch with one direction per value
    merge,
    header,  // the merge that begins each lap of a cyclic loop
    latch,   // `read` is 1 if the next iteration follows, and 0 if this one runs again

    // Where a thread stops for good.
    exit,
    assumption_failed,
    cut,  // by a bound
};

/// What all events of a kind have in common.
struct EventTraits {
    /// False for a number that is no kind.
    bool exists = false;
    bool is_step = false;
    /// Its subject is an address, or the key of a mutex or hidden cell.
    bool has_address = false;
};

constexpr EventTraits traits_of(EventKind kind) {
    switch (kind) {
        case EventKind::start:
        case EventKind::end:
        case EventKind::create:
        case EventKind::join:
        case EventKind::fence: return {.exists = true, .is_step = true};
        case EventKind::load:
        case EventKind::store:
        case EventKind::update:
        case EventKind::commit:
        case EventKind::free:
        case EventKind::pages:
        case EventKind::lock:
        case EventKind::try_lock:
        case EventKind::unlock:
        case EventKind::is_locked:
        case EventKind::barrier_arrive:
        case EventKind::barrier_leave:
            return {.exists = true, .is_step = true, .has_address = true};
        case EventKind::holds: return {.exists = true, .has_address = true};
        case EventKind::allocate:
        case EventKind::choice:
        case EventKind::input:
        case EventKind::audit:
        case EventKind::apply:
        case EventKind::branch:
        case EventKind::split:
        case EventKind::merge:
        case EventKind::header:
        case EventKind::latch:
        case EventKind::exit:
        case EventKind::assumption_failed:
        case EventKind::cut: return {.exists = true};
    }
    return {};
}

constexpr bool is_step(EventKind kind) {
    return traits_of(kind).is_step;
}

constexpr bool has_address(EventKind kind) {
    return traits_of(kind).has_address;
}

constexpr bool is_at_barrier(EventKind kind) {
    return kind == EventKind::barrier_arrive || kind == EventKind::barrier_leave;
}

/// Whether the static order may rest on the event, so that it must happen at most once.
constexpr bool is_meeting(EventKind kind) {
    return kind == EventKind::create || kind == EventKind::join || is_at_barrier(kind);
}

}  // namespace plait::runtime
