#pragma once

#include <boost/context/fiber.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/native/objects.hpp"
#include "runtime/native/value.hpp"
#include "runtime/protocol/trace.hpp"
#include "runtime/races/lockset.hpp"

namespace plait::runtime {

/// One level of the running thread's execution point.
struct Frame {
    ContextKind kind = ContextKind::thread;
    SiteId site = 0;
    std::uint64_t index = 0;
    /// Both 0 until something at this level or below is traced.
    TraceContext context = 0;
    PointKey key = 0;
    /// `__plait_branches` when the call or iteration began.
    std::uint64_t branches = 0;
    /// For a recursive call: the levels above it that a schedule-dependent branch led to.
    std::uint32_t dependent_levels = 0;

    // For an iteration.
    bool endless = false;
    /// Though it is endless, a function that it calls may end the thread or the program.
    bool may_end_in_call = false;
    bool exit_depends_on_schedule = false;
    bool changed = false;
    /// How often it has changed nothing, and been run again.
    std::uint32_t stutters = 0;
    std::uint64_t began = 0;
    std::size_t first_observation = 0;
    /// If the loop is a library call that blocks by polling: the key of the cell that it waits for.
    std::optional<Address> awaited_cell = {};
    /// A digest of the locals that steer the next iteration, unless one of them is a counter.
    std::optional<std::uint64_t> steering = {};
    /// That digest at the end of some earlier iteration; during the set-up, with that of memory.
    std::optional<std::uint64_t> earlier_digest = {};
    /// Since the set-up, those locals have come back to earlier values.
    bool circles = false;

    // For an iteration of a cyclic loop.
    bool is_cyclic = false;
    std::uint64_t laps = 0;
    /// A digest of the mutexes that the thread holds at its header.
    std::uint64_t locks = 0;

    /// What its laps, and those of the cyclic loops in it, have used of the run's patience.
    std::uint64_t effort = 0;
};

enum class Space : std::uint8_t { memory, hidden, mutex, taken_mutex };

/// What a thread found somewhere. A spinning thread sleeps until one of these is out of date.
struct Observation {
    Space space;
    std::uint8_t size;
    Address address;
    Bits value;
};

/// What each byte of a store will publish.
using Snapshots = std::array<LocksetChecker::Snapshot, sizeof(Bits)>;

struct BufferedStore {
    /// It frees the mutex whose key is `address`, and writes no bytes.
    bool unlocks = false;
    /// Null if it writes no bytes, or once the object has ended.
    Object* object = nullptr;
    Address address = 0;
    unsigned size = 0;
    Content content = {};
    TraceEvent issue = no_event;
    PointKey point = 0;
    Snapshots synchronisation = {};
};

struct Local {
    Object* object;
    /// With a term that is valid wherever the thread can end.
    Value address;
};

struct HeldMutex {
    Address key;
    std::uint64_t since;
    SiteId site;
    TraceEvent event;
};

enum class ThreadState : std::uint8_t {
    /// Running, or waiting for its next step.
    active,
    spinning,
    ended,
    exiting,
    /// By an assumption or a bound.
    stopped,
};

/// Whether a thread in this state may still take a step.
constexpr bool is_running(ThreadState state) {
    return state == ThreadState::active || state == ThreadState::spinning;
}

/// The step that a thread waits to take.
struct NextStep {
    /// Empty if the step never blocks.
    std::function<bool()> can_go = {};
    bool drains_buffer = false;
    /// If this says no, only a turn or a waypoint makes the thread take the step.
    std::function<bool()> is_worthwhile = {};
    /// The same holds while another thread is in an atomic section.
    bool yields_to_sections = false;
};

struct Thread {
    ThreadId id = 0;
    ThreadState state = ThreadState::active;
    /// The run has gone past a violation of this thread's, which stops once its event is complete.
    bool has_failed = false;
    /// It is within an operation that takes several accesses, of which none may lag.
    bool is_pinned = false;
    NextStep next;
    boost::context::fiber fiber;

    std::vector<Frame> frames;
    /// `__plait_branches`, while another thread runs.
    std::uint64_t branches = 0;
    /// How often it has made a C++ exception pending.
    std::uint64_t unwindings = 0;
    std::uint64_t events = 0;
    std::uint64_t iterations = 0;
    /// The latest site that the runtime heard of, to place a crash.
    SiteId site = 0;

    /// Orders the starts of iterations with the births, acquisitions, changes and choices in them.
    std::uint64_t clock = 0;
    std::uint64_t last_change = 0;
    std::uint64_t last_choice = 0;
    /// Of a thread's creation, a join or a wait at a barrier, which no lap may repeat.
    std::uint64_t last_meeting = 0;
    /// Of anything but a load or plain store at a fixed address.
    std::uint64_t last_detour = 0;
    std::vector<Observation> observations;
    /// While it is spinning: those of the iteration that changed nothing.
    std::vector<Observation> watched;
    /// Whether the locals of the latch being reached differ from the iteration's start.
    Value locals_changed = truth(false);
    /// Between a lap that changed nothing and the next: whether that might go differently.
    std::function<bool()> has_news;

    std::vector<Local> locals;
    /// The heap blocks that it has made, in order, though some may have been freed.
    std::vector<Object*> blocks;
    /// By index of the global; null for those that are not thread-local or not used yet.
    std::vector<Object*> thread_storage;
    std::vector<HeldMutex> held;
    std::deque<BufferedStore> buffer;

    /// The iterations that began after `since` are no stutters, except for `spared`, the innermost.
    void note_change(std::uint64_t since = 0, const Frame* spared = nullptr);
    /// The innermost iteration, if a plain store to these bytes would be a draft in it.
    const Frame* drafting_iteration(Address address, unsigned size) const;
    /// The innermost frame, entered in the trace.
    const Frame& traced_frame(Recorder& recorder);
    CallStack call_stack(SiteId innermost) const;
};

}  // namespace plait::runtime
