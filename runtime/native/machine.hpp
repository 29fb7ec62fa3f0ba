#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "runtime/native/inputs.hpp"
#include "runtime/native/objects.hpp"
#include "runtime/native/old_stores.hpp"
#include "runtime/native/recorder.hpp"
#include "runtime/native/scheduler.hpp"
#include "runtime/native/tolerances.hpp"
#include "runtime/protocol/channel.hpp"
#include "runtime/races/lockset.hpp"

namespace plait::runtime {

/// The whole state of the checked program's process.
struct Machine {
    Machine(int channel_descriptor, int socket_descriptor)
        : channel(channel_descriptor),
          socket(socket_descriptor),
          recorder(channel.area()),
          objects(recorder) {}

    Channel channel;
    int socket;
    Recorder recorder;
    ObjectTable objects;
    Scheduler scheduler;
    LocksetChecker locksets;
    Tolerances tolerances;
    OldStores old_stores;
    Inputs inputs;

    Settings settings;
    bool detailed = false;
    /// False during the sequential set-up.
    bool tracing = false;
    std::unordered_map<PointKey, ThreadId> thread_ids;
    ThreadId thread_count = 1;
    std::unordered_map<SiteId, std::uint32_t> raised_bounds;
    std::unordered_set<SiteId> cyclic_loops;
    std::unordered_set<SiteId> screened_sites;
    /// During the set-up, a hash of how memory differs from what it began as.
    std::uint64_t memory_digest = 0;

    struct HiddenCell {
        Bits value = 0;
        bool touched = false;
    };
    std::unordered_map<Address, HiddenCell> hidden_cells;
    std::unordered_map<Address, bool> locked;
    /// The thread that is in an atomic section, or null.
    const Thread* in_section = nullptr;
    /// The `label_key` of each `plait_reachable` so far.
    std::set<std::uint64_t> labels;
    /// Where leaks are looked for: the aligned words that steps have accessed.
    std::unordered_set<Address> touched_words;
    /// A race that is reported only if the run ends without anything worse.
    std::optional<PassedViolation> deferred_race;

    bool buffers_stores() const { return tracing && has_store_buffers(settings.model); }
    Buffering buffering(const EventClass& event) const {
        return tracing ? buffering_of(settings.model, event) : Buffering::direct;
    }
    bool may_lag(const EventClass& event) {
        return tracing && runtime::may_lag(settings.model, event) && !scheduler.current().is_pinned;
    }
    bool checks_races() const { return tracing && settings.races; }
    bool keeps_going() const { return tracing && settings.ends_at_violation != 0; }
};

/// Hooks are plain C functions, so they find the machine here.
inline Machine* machine = nullptr;

inline Thread& current_thread() {
    return machine->scheduler.current();
}

/// Ends the set-up, if it is still going on. The process becomes a server that forks at this point
/// for each run, and this returns in each child.
void begin_tracing(SiteId site);

}  // namespace plait::runtime
