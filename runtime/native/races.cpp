#include "runtime/native/races.hpp"

#include "runtime/native/ending.hpp"

namespace plait::runtime {

namespace {

/// A hidden cell often has the address of the user's object as its key.
Address synchronisation_key(const Access& access) {
    return access.address.address() | Address{access.hidden} << 63;
}

}  // namespace

void check_for_race(const Access& access, TraceEvent event, Effect effect) {
    if (!machine->checks_races()) {
        return;
    }
    LocksetChecker& locksets = machine->locksets;
    const ThreadId thread = current_thread().id;
    const auto order = static_cast<plait_order>(access.order);
    const bool atomic = access.order != PLAIT_PLAIN;
    if (effect.reads && atomic) {
        locksets.atomic_read(thread, synchronisation_key(access), order);
    }
    if (!access.hidden) {
        if (const auto rival = locksets.access(
                {thread, access.address.address(), access.size, effect.writes, atomic, event})) {
            add_remark(remark_on(event, Role::culprit));
            add_remark(remark_on(rival->tag, Role::rival));
            fail(ViolationKind::data_race, "two accesses conflict, and nothing orders them");
        }
    }
    if (effect.writes && !effect.buffered) {
        locksets.atomic_write(thread, synchronisation_key(access), order, effect.reads);
    }
}

LocksetChecker::Snapshot prepare_buffered_write(const Access& access) {
    return machine->checks_races()
               ? machine->locksets.prepare_write(current_thread().id,
                                                 static_cast<plait_order>(access.order))
               : LocksetChecker::Snapshot{};
}

void check_free_for_race(const Object& object, TraceEvent event) {
    if (!machine->checks_races()) {
        return;
    }
    const ObjectRecord& record = object.record;
    if (record.kind == ObjectKind::heap && !machine->deferred_race) {
        if (const auto rival = machine->locksets.access(
                {current_thread().id, record.address, record.size, true, false, event})) {
            machine->deferred_race = {remark_on(event, Role::culprit),
                                      remark_on(rival->tag, Role::rival)};
        }
    }
    machine->locksets.forget(record.address, record.size);
}

}  // namespace plait::runtime
