#pragma once

#include <cstdint>
#include <vector>

#include "runtime/bits.hpp"
#include "runtime/protocol/memory_model.hpp"

namespace plait::runtime {

/// What a run means. The same for every run of one check.
struct Settings {
    MemoryModel model = MemoryModel::sc;
    bool races = true;
    bool spurious_wakeups = false;
    bool weak_cas_failures = false;
    std::uint32_t unroll = 32;
    /// If not 0, the run goes past its violations up to the one with this number, counted from 1.
    std::uint32_t ends_at_violation = 0;
    /// Library calls drain the store buffer even where glibc has no fence, as they did in the runs
    /// that schedules of format 1 describe. Only a replay sets it.
    bool library_calls_drain = false;
    /// The search has shown that nothing leads out of the cycle to which the run is steered. So
    /// threads that keep going round are in a livelock.
    bool is_trapped = false;
    /// If not 0, how many calls each thread of a test of linearizability makes, as CallCounts.
    std::uint32_t call_quotas = 0;

    // Like `races`, each is false if that kind of violation is ignored.
    bool deadlocks = true;
    bool livelocks = true;
    /// If not, all memory begins as 0.
    bool uninitialized_reads = true;
    bool lock_misuse = true;

    bool leaks = false;
    bool reuses_addresses = false;
    /// How many allocations of a run may fail.
    std::uint32_t allocation_failures = 0;
    /// Atomic sections keep nobody out, as in the runs that schedules of formats 1 and 2 describe.
    bool ignores_sections = false;

    bool ends_at_first_race() const { return races && ends_at_violation == 0; }
};

/// For `Settings::ends_at_violation`: the run goes past all that it can.
inline constexpr std::uint32_t no_violation = ~std::uint32_t{0};

/// A hash of an execution point. It only steers runs and keys tables, where a collision is noticed;
/// the event graph compares whole points.
using PointKey = std::uint64_t;

/// The address of the object that one execution point makes with one size.
struct Placement {
    PointKey key = 0;
    Address address = 0;
    std::uint64_t size = 0;
};

/// Replaces `unroll` for a loop or recursive call whose length turned out not to depend on the
/// schedule.
struct RaisedBound {
    SiteId site = 0;
    std::uint32_t bound = 0;
};

/// What earlier runs settled, and later ones must repeat. These only grow.
struct Tables {
    std::vector<Placement> placements;
    /// Entry i is the point that creates thread i + 1.
    std::vector<PointKey> threads;
    std::vector<RaisedBound> raised_bounds;
    /// The sites of the loops in which one iteration stands for many.
    std::vector<SiteId> cyclic_loops = {};
};

/// Who takes a step: a thread, or its store buffer, whose steps are commits.
struct Actor {
    ThreadId thread = 0;
    bool buffer = false;

    bool operator==(const Actor&) const = default;
};

struct Turn {
    Actor actor;
    std::uint32_t steps = 0;
};

/// An access that does not act on the latest store to its location.
struct Lag {
    ThreadId thread = 0;
    /// Plain accesses are counted apart, since a new compiler may well make other ones.
    bool is_plain = false;
    /// How many such accesses that may lag the thread has made before.
    std::uint64_t access = 0;
    /// How many stores, made already, come after it in the order of coherence.
    std::uint32_t stores = 0;
};

/// The value of one of a thread's inputs.
struct Input {
    ThreadId thread = 0;
    std::uint64_t value = 0;
};

/// All that it takes to repeat a run.
struct Schedule {
    Settings settings;
    Tables tables;
    std::vector<Turn> turns;
    /// In the order made: which waiter woke, who is the serial thread, whether a bound stopped a
    /// loop.
    std::vector<std::uint32_t> choices;
    std::vector<Lag> lags = {};
    /// In the order taken.
    std::vector<Input> inputs = {};
};

/// One link in a chain of wait pairs: `actor` stops before `point` until the link before this one
/// has been passed, and notifies the next link by passing `point`.
struct Waypoint {
    Actor actor;
    PointKey point = 0;
    /// The bits that the event there must yield, under `mask`. For a choice, what to choose.
    Bits value = 0;
    Bits mask = 0;
    /// A later waypoint may commit the store that is issued here. Other laps may issue the same
    /// store, of which the model knows nothing.
    bool issues = false;
    /// As `Lag::stores`.
    std::uint32_t lag = 0;
    /// An access at a new address, of which the model cannot say whether it has to wait.
    bool is_unknown = false;
};

/// Who goes next once the turns or waypoints are used up.
enum class Policy : std::uint8_t {
    /// Each thread runs until it blocks, in order of creation.
    fair,
    random,
    /// Random priorities with a few change points (PCT: Burckhardt et al., ASPLOS 2010).
    priority,
};

struct RunRequest {
    /// Its turns and choices are empty unless the run is a replay.
    Schedule schedule;
    std::vector<Waypoint> waypoints;
    Policy policy = Policy::fair;
    std::uint64_t seed = 0;
    /// How many steps a run is expected to take, to spread the priority changes over.
    std::uint64_t expected_steps = 0;
    /// Keep the program's output, and list every object, for a report.
    bool detailed = false;
    /// Where the trace branches on an access's address, so that the graph can tell an invalid one
    /// from those that let the thread go on. This does not change the run.
    std::vector<SiteId> screened_sites = {};
};

}  // namespace plait::runtime
