#pragma once

#include "runtime/native/memory.hpp"
#include "runtime/races/lockset.hpp"

/// Feeds the steps of a run to the lockset checker, and reports the races that it finds.
namespace plait::runtime {

struct Effect {
    /// From memory, not from the thread's own store buffer.
    bool reads = false;
    bool writes = false;
    bool buffered = false;
};

void check_for_race(const Access& access, TraceEvent event, Effect effect);
Snapshots prepare_buffered_write(const Access& access);

/// Returns copies of the release sequences that the bytes of an access are in. With `others`, the
/// bytes are in copies of those from now on.
Snapshots exchange_sequences(const Access& access, const Snapshots* others = nullptr);
/// An allocation counts as a write of its whole block.
void note_allocation(const Object& object, TraceEvent event);
/// A race with `free` waits until the run ends: some schedule may show a use after free instead.
void check_free_for_race(const Object& object, TraceEvent event);
/// Clearing pages writes them. If they are also unmapped, the race waits like one with `free`.
void check_clearing_for_race(Address address, std::uint64_t size, TraceEvent event, bool unmaps);

}  // namespace plait::runtime
