#include <algorithm>
#include <functional>

#include "runtime/native/ending.hpp"
#include "runtime/native/events.hpp"
#include "runtime/native/ownerless_mutexes.hpp"
#include "runtime/native/store_buffer.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::runtime {

namespace {

auto find_held(Thread& thread, Address key) {
    return std::ranges::find(thread.held, key, &HeldMutex::key);
}

void set_locked(Address key, bool locked, const Event& event) {
    machine->locked[key] = locked;
    if (machine->old_stores.is_keeping()) {
        machine->old_stores.add({Space::mutex, key}, 0, event.index(), {{Bits{!locked}}});
    }
}

void take(SiteId site, Address key, const Event& event) {
    Thread& thread = current_thread();
    set_locked(key, true, event);
    thread.held.push_back({key, ++thread.clock, site, event.index()});
    if (machine->checks_races()) {
        machine->locksets.acquire(thread.id, key);
    }
}

/// A step whose result says whether the mutex is locked, or for a try-lock that it was not.
plait_value inspect(const EventClass& what, SiteId site, const Value& key) {
    const EventKind kind = what.kind;
    if (!machine->settings.lock_misuse) {
        return (kind == EventKind::try_lock ? ownerless::try_lock : ownerless::is_locked)(site, key)
            .pair();
    }
    await_step(site, step_of(what));
    const OldStores::Name name{Space::mutex, key.address()};
    const std::uint32_t lag = take_lag(what, {site}, name);
    Event event(what, {site});
    event.set_subject(key);
    machine->old_stores.describe(name, lag, *event);
    if (lag != 0 && machine->old_stores.version(name, lag).content.value == 0) {
        diverge(current_thread(), "a try-lock would succeed on an old state of its mutex");
    }
    const bool locked = lag != 0 || looks_locked(current_thread(), key.address());
    const bool takes = kind == EventKind::try_lock && !locked;
    if (machine->tracing &&
        find_held(current_thread(), key.address()) == current_thread().held.end()) {
        current_thread().observations.push_back({Space::mutex, 0, key.address(), locked});
    }
    if (takes) {
        if (machine->tracing) {
            current_thread().observations.push_back({Space::taken_mutex, 0, key.address(), 0});
        }
        take(site, key.address(), event);
    }
    const Value result = event.result(1, kind == EventKind::try_lock ? takes : locked);
    event.complete();
    return result.pair();
}

void lock(SiteId site, const Value& key) {
    const bool* locked = &machine->locked[key.address()];
    const bool goes = await_step(site, step_of({EventKind::lock}, [locked] { return !*locked; }));
    Event event(EventKind::lock, {site});
    event.set_subject(key);
    if (!goes) {
        event.block_for_good();
    }
    if (machine->tracing) {
        current_thread().observations.push_back({Space::taken_mutex, 0, key.address(), 0});
    }
    take(site, key.address(), event);
    event.complete();
}

Value holds(Spot spot, const Value& key) {
    Thread& thread = current_thread();
    Event event(EventKind::holds, spot);
    event.set_subject(key);
    const Value result = event.result(1, find_held(thread, key.address()) != thread.held.end());
    event.complete();
    return result;
}

void unlock(const EventClass& what, SiteId site, const Value& key) {
    if (!machine->settings.lock_misuse && !is_section_key(key.address())) {
        if (machine->buffering(what) == Buffering::buffered) {
            refuse(site,
                   "with --ignore lock-misuse, a spinlock's unlock would be a fence, and hide what "
                   "the store buffer can do; leave that option out, or use --model sc");
        }
        ownerless::unlock(site, key);
        return;
    }
    await_step(site, step_of(what));
    Thread& thread = current_thread();
    const auto held = find_held(thread, key.address());
    if (held == thread.held.end()) {
        fail_with_event(ViolationKind::lock_misuse, site,
                        looks_locked(thread, key.address())
                            ? "unlocking a mutex that another thread holds"
                            : "unlocking a mutex that is not locked",
                        key.address());
    }
    Event event(what, {site});
    event.set_subject(key);
    if (!thread.has_failed) {
        thread.note_change(held->since);
        thread.held.erase(held);
        if (machine->buffering(what) == Buffering::buffered) {
            thread.buffer.push_back({.unlocks = true,
                                     .address = key.address(),
                                     .issue = event.index(),
                                     .point = event.point_of_commit()});
        } else {
            set_locked(key.address(), false, event);
        }
        // Nobody can acquire this before the mutex is free.
        if (machine->checks_races()) {
            machine->locksets.release(thread.id, key.address());
        }
    }
    event.complete();
}

/// Calls `use` with the number of atomic sections that the thread is in, which is `least` or more.
void with_section_depth(SiteId site, Address least, const std::function<void(Address)>& use) {
    if (machine->settings.ignores_sections) {
        return;
    }
    const Value is_deeper = holds(beside_split(site), Value(address_width, section_key + least));
    with_constant(site, is_deeper, [&](bool deeper) {
        deeper&& least < deepest_section ? with_section_depth(site, least + 1, use) : use(least);
        return Value();
    });
}

EventClass without_fence(EventKind kind) {
    return {.kind = kind, .unfenced = !machine->settings.library_calls_drain};
}

}  // namespace

extern "C" {

plait_value __plait_native_lock(plait_site site, unsigned, const plait_value* arguments) {
    const Value key = as_address(arguments[0]);
    if (!machine->settings.lock_misuse) {
        ownerless::lock(site, key);
        return {};
    }
    lock(site, key);
    return {};
}

plait_value __plait_native_try_lock(plait_site site, unsigned, const plait_value* arguments) {
    return inspect({EventKind::try_lock}, site, as_address(arguments[0]));
}

plait_value __plait_native_is_locked(plait_site site, unsigned, const plait_value* arguments) {
    return inspect(without_fence(EventKind::is_locked), site, as_address(arguments[0]));
}

plait_value __plait_native_unlock(plait_site site, unsigned, const plait_value* arguments) {
    unlock({EventKind::unlock}, site, as_address(arguments[0]));
    return {};
}

plait_value __plait_native_unlock_unfenced(plait_site site, unsigned,
                                           const plait_value* arguments) {
    unlock(without_fence(EventKind::unlock), site, as_address(arguments[0]));
    return {};
}

plait_value __plait_native_holds(plait_site site, unsigned, const plait_value* arguments) {
    const Value key = as_address(arguments[0]);
    if (!machine->settings.lock_misuse) {
        return ownerless::holds(site, key).pair();
    }
    return holds({site}, key).pair();
}

plait_value __plait_native_begin_section(plait_site site, unsigned, const plait_value*) {
    with_section_depth(site, 0, [site](Address depth) {
        if (depth == deepest_section) {
            refuse(site, "atomic sections are nested more than 64 deep; end each one that begins");
        }
        lock(site, Value(address_width, section_key + depth));
        machine->in_section = &current_thread();
    });
    return {};
}

plait_value __plait_native_end_section(plait_site site, unsigned, const plait_value*) {
    with_section_depth(site, 0, [site](Address depth) {
        if (depth == 0) {
            if (machine->settings.lock_misuse) {
                fail(ViolationKind::lock_misuse, site,
                     "ending an atomic section that has not begun");
            }
            return;
        }
        unlock({EventKind::unlock}, site, Value(address_width, section_key + depth - 1));
        machine->in_section = depth == 1 ? nullptr : machine->in_section;
    });
    return {};
}

}  // extern "C"

}  // namespace plait::runtime
