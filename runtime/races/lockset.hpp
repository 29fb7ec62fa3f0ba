#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/protocol/memory_order.hpp"
#include "runtime/races/access_history.hpp"
#include "runtime/races/lockset_log.hpp"

namespace plait::runtime {

// Finds the data races of one interleaved run, by C11's happens-before exactly.
//
// For an atomic operation call `atomic_read` if it reads, then `access`, then `atomic_write` if it
// writes. Locks and atomics have separate keys. A thread needs no announcement.
class LocksetChecker {
public:
    // What a store will publish once it is visible. Commit it at most once.
    struct Snapshot {
        LocksetLog::Member sequence = LocksetLog::nobody;
    };

    void create(ThreadId parent, ThreadId child);
    void join(ThreadId joiner, ThreadId ended);

    // For mutexes, barrier rounds and the like: an acquire follows all earlier releases of its key.
    void release(ThreadId thread, std::uint64_t key);
    void acquire(ThreadId thread, std::uint64_t key);

    // A read reads the latest write of its key. A release write heads a sequence that updates
    // continue and any other write ends, a plain one too. Fences upgrade relaxed accesses.
    void atomic_read(ThreadId thread, std::uint64_t key, MemoryOrder order);
    void atomic_write(ThreadId thread, std::uint64_t key, MemoryOrder order, bool is_update);
    void fence(ThreadId thread, MemoryOrder order);

    // A store in two steps, for a store buffer. A load that is served from its own thread's buffer
    // learns nothing, and must not call `atomic_read`.
    Snapshot prepare_write(ThreadId thread, MemoryOrder order);
    void commit_write(std::uint64_t key, Snapshot snapshot);

    // For an access to an old store: what a key's latest write published, or the same as another.
    Snapshot copy_of(std::uint64_t key);
    Snapshot copy_of(Snapshot snapshot) { return {.sequence = log_.new_object(snapshot.sequence)}; }

    // An earlier access that this one races with: they share a byte, one writes, one is not atomic,
    // and happens-before does not order them.
    std::optional<RaceAccess> access(const RaceAccess& current);
    // Drops the accesses to these bytes. Keys are not affected.
    void forget(std::uint64_t address, std::uint64_t size);

private:
    using Member = LocksetLog::Member;
    using Objects = std::unordered_map<std::uint64_t, Member>;

    struct Thread {
        Member self = LocksetLog::nobody;
        // What the thread's relaxed writes publish, and what its relaxed reads have collected.
        Member release_fence = LocksetLog::nobody;
        Member acquire_fence = LocksetLog::nobody;
    };

    Thread& state_of(ThreadId thread);
    Member published_by(ThreadId thread, MemoryOrder order);
    // Like `LocksetLog::pass`, but makes the object on first use.
    void pass_into(Member source, Member& object);

    LocksetLog log_;
    AccessHistory history_;
    std::vector<Thread> threads_;
    Objects locks_;
    // For each atomic, the release sequences that its latest write belongs to.
    Objects sequences_;
};

using Snapshot = LocksetChecker::Snapshot;

}  // namespace plait::runtime
