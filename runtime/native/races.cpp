#include "runtime/native/races.hpp"

#include "runtime/native/ending.hpp"

namespace plait::runtime {

namespace {

/// Each byte has a release sequence of its own, since atomics of different sizes may overlap. A
/// hidden cell has one, apart from those of the object whose address is its key.
template <class Visit>
void for_each_key(const Access& access, Visit visit) {
    for (unsigned byte = 0; byte < (access.hidden ? 1 : access.size); ++byte) {
        visit((access.address.address() + byte) | Address{access.hidden} << 63);
    }
}

/// The byte after a heap block stands for its allocation. Kept apart from the block's own bytes,
/// it never takes the blame from a store that initialises them.
Address allocation_of(const ObjectRecord& block) {
    return block.address + block.size;
}

bool is_tolerated(TraceEvent event) {
    return machine->recorder.event(event).operation.tolerated;
}

/// A tolerated access is not even recorded, so it can hide no race between two others.
std::optional<RaceAccess> find_rival(const RaceAccess& access) {
    if (is_tolerated(access.tag)) {
        return std::nullopt;
    }
    const ObjectRecord& record = machine->objects.near(access.address)->record;
    const std::optional<RaceAccess> rival = machine->locksets.access(access);
    if (rival || record.kind != ObjectKind::heap || record.birth == 0 ||
        record.owner == access.thread) {
        return rival;
    }
    return machine->locksets.access(
        {access.thread, allocation_of(record), 1, false, true, access.tag});
}

}  // namespace

void check_for_race(const Access& access, TraceEvent event, Effect effect) {
    if (!machine->checks_races()) {
        return;
    }
    LocksetChecker& locksets = machine->locksets;
    const ThreadId thread = current_thread().id;
    const MemoryOrder order = access.order;
    const bool atomic = is_atomic(access.order);
    // Fences do not synchronise through the library's cells: a call orders what it promises to.
    const auto unless_hidden = [&](bool synchronises) {
        return access.hidden && !synchronises ? MemoryOrder::plain : order;
    };
    if (effect.reads && atomic) {
        for_each_key(access, [&](Address key) {
            locksets.atomic_read(thread, key, unless_hidden(is_acquire(order)));
        });
    }
    if (!access.hidden && !machine->tolerances.cover({access.address.address(), access.size})) {
        if (const auto rival = find_rival(
                {thread, access.address.address(), access.size, effect.writes, atomic, event})) {
            fail_race(event, rival->tag, false);
        }
    }
    if (effect.writes && !effect.buffered) {
        for_each_key(access, [&](Address key) {
            locksets.atomic_write(thread, key, unless_hidden(is_release(order)), effect.reads);
        });
    }
}

Snapshots prepare_buffered_write(const Access& access) {
    Snapshots snapshots;
    for (unsigned byte = 0; machine->checks_races() && byte < access.size; ++byte) {
        snapshots[byte] = machine->locksets.prepare_write(current_thread().id, access.order);
    }
    return snapshots;
}

Snapshots exchange_sequences(const Access& access, const Snapshots* others) {
    LocksetChecker& locksets = machine->locksets;
    Snapshots current;
    std::size_t byte = 0;
    for_each_key(access, [&](Address key) {
        current[byte] = locksets.copy_of(key);
        if (others != nullptr) {
            locksets.commit_write(key, locksets.copy_of((*others)[byte]));
        }
        ++byte;
    });
    return current;
}

void note_allocation(const Object& object, TraceEvent event) {
    if (machine->checks_races() && !is_tolerated(event)) {
        machine->locksets.access(
            {current_thread().id, allocation_of(object.record), 1, true, false, event});
    }
}

void check_free_for_race(const Object& object, TraceEvent event) {
    if (!machine->checks_races()) {
        return;
    }
    const ObjectRecord& record = object.record;
    // An atomic store may well be what lets a local's owner return, as in a queue lock.
    const bool spares_atomics = record.kind != ObjectKind::heap;
    if (event != no_event) {
        if (const auto rival = find_rival(
                {current_thread().id, record.address, record.size, true, spares_atomics, event})) {
            fail_race(event, rival->tag, true);
        }
    }
    // With the byte for the allocation.
    machine->locksets.forget(record.address, record.size + 1);
}

void check_clearing_for_race(Address address, std::uint64_t size, TraceEvent event, bool unmaps) {
    if (!machine->checks_races()) {
        return;
    }
    if (const auto rival = find_rival({current_thread().id, address, size, true, false, event})) {
        fail_race(event, rival->tag, unmaps);
    }
}

}  // namespace plait::runtime
