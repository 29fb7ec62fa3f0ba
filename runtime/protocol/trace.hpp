#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/bits.hpp"
#include "runtime/operators.hpp"
#include "runtime/protocol/calls.hpp"
#include "runtime/protocol/event_kind.hpp"
#include "runtime/protocol/pages.hpp"
#include "runtime/protocol/schedule.hpp"

/// What one run did. Nothing is traced before the first thread is created or the first choice or
/// input: up to there every run is the same.
namespace plait::runtime {

/// Indices into the columns of one trace. Term 0 and context 0 stand for none.
using TraceTerm = std::uint32_t;
using TraceContext = std::uint32_t;
using TraceEvent = std::uint32_t;

inline constexpr TraceEvent no_event = ~TraceEvent{0};

enum class ContextKind : std::uint8_t {
    thread,     // index: its id
    call,       // index: the callee's address, if the call is indirect
    iteration,  // index: from 0
    split,      // index: the value of an operand that has to be concrete
};

/// One level of an execution point.
struct ContextRecord {
    TraceContext parent;
    SiteId site;
    ContextKind kind;
    std::uint64_t index;
};

struct TermRecord {
    Operator op;
    std::uint8_t width;
    /// For a variable: the event, and which of its results.
    std::array<std::uint32_t, 3> operands;
    Bits constant;
};

/// What a full round adds to a barrier's cell. Its lower bits are 0 between rounds.
inline constexpr Bits barrier_round = Bits{1} << 40;

enum class CutReason : std::uint8_t {
    loop,
    endless_loop,
    recursion,
    step_limit,
    /// A cyclic loop went round too often. In a run that loses nothing, since its graph has the
    /// lap.
    laps,
    /// No run has this: every state was searched, and an endless loop keeps the program from
    /// ending.
    never_ends,
    /// Nor this: inputs keep giving an address, a size or a function's arguments new values.
    values,
};

/// In place of a number of alternatives: a choice among the ids of threads.
inline constexpr std::uint32_t among_threads = 0;

/// An input with more values than this is wide: only the solver can take it.
inline constexpr std::uint32_t most_enumerated_values = 4096;

/// As `plait_input_format` in the library's primitives.h.
enum class InputFormat : std::uint8_t { unsigned_integer, signed_integer, binary32, binary64 };

/// The results of a load or update.
enum Result : std::uint8_t { value_result, undefined_result };

/// What an event does, as opposed to how it went: the same in every run. `Term` is a trace's or the
/// graph's kind of term, and is 0 where the event has no such operand.
template <class Term>
struct Operation {
    EventKind kind;
    /// The second applies if `condition` fails.
    MemoryOrder order;
    MemoryOrder failure_order;
    Buffering buffering;
    /// The memory model lets it act on an old store.
    bool may_lag;
    std::uint8_t size;
    /// On a cell of the library's, outside the program's memory.
    bool hidden;
    /// An update of a hidden cell fails if it waits or writes once the object at its key has ended.
    bool hosted;
    CallPart call_part;
    /// Frees a local rather than a heap block.
    bool local;
    /// A plain store that another run of the innermost iteration would overwrite before the thread
    /// could read it, branch or synchronise.
    bool draft;
    /// It races with nothing, because of its site, its callers or `ignoring`.
    bool tolerated;
    /// How many annotations have the thread's accesses ignored. Every event has this, so that paths
    /// which differ in it cannot meet unnoticed.
    std::uint8_t ignoring;
    /// Of a latch: its loop is cyclic, and whether only a failure leaves that. Of a cut, the first
    /// says that the locals which steer its loop have gone round in a circle.
    bool cyclic;
    bool endless;
    /// Of a latch: its loop is a call of the library's that is blocked, which is no livelock.
    bool polls;
    /// Of a choice: whether something happens that no run needs to, as when a weak
    /// compare-and-exchange or an allocation fails.
    bool weak;
    /// Of an audit: the thread's registers may still point to the blocks that it has made.
    bool spares_own_blocks;
    InputFormat input_format;
    CutReason cut_reason;
    /// Of `apply`: which function, and whether new arguments may crash it.
    std::uint8_t result_width;
    bool may_fault;
    std::uint32_t function;
    /// Of a change of pages. Its `size` is that of their first word.
    PageChange page_change;
    std::uint32_t page_count;
    /// Of an event at a barrier: how many threads fill a round.
    std::uint32_t barrier_count;
    /// Of a choice; or `among_threads`.
    std::uint32_t alternatives;
    /// Of a branch: bit i is set if it helps to decide the exit of the i-th loop around it.
    std::uint32_t loop_exits;
    /// The address, or what a branch or split tests, or whether a latch's locals changed.
    Term subject;
    /// What is written, and which of those bits are undefined. These may use the event's own
    /// results.
    Term value;
    Term undefined;
    /// Whether an update writes, and whether it can go ahead at all.
    Term condition;
    Term enabled;
    /// The bits read that must be defined.
    Term required;

    bool operator==(const Operation&) const = default;
};

struct EventRecord {
    Operation<TraceTerm> operation;
    ThreadId thread;
    TraceContext context;
    SiteId site;
    /// Tells apart the events of one hook call.
    std::uint32_t ordinal;
    /// The values that a merge's phis took, or a function's arguments, in the column of operands.
    std::uint32_t first_operand;
    std::uint32_t operand_count;
    /// Of a commit: the event whose write it takes to memory.
    TraceEvent issue;
    /// How many earlier stores to the location come after it in the order of coherence. If any do:
    /// the one that it reads or follows, or `no_event` for the initial value; and the next one.
    std::uint32_t lag;
    TraceEvent source;
    TraceEvent missed;
    /// The thread was still waiting here when the run ended.
    bool blocked;
    bool wrote;
    /// A load that its own thread's store buffer answered.
    bool forwarded;
    Address address;
    /// What the event read or yielded: a branch's direction, a split's value, a try-lock's success.
    Bits read;
    Bits written;
    Bits written_undefined;
};

struct OperandRecord {
    TraceTerm term;
    Bits bits;
};

enum class ObjectKind : std::uint8_t { global, constant, thread_storage, local, heap };

/// A site and then the call sites around it, innermost first and padded with 0.
using CallStack = std::array<SiteId, 6>;

/// Listed when a step first touches it.
struct ObjectRecord {
    Address address;
    std::uint64_t size;
    ObjectKind kind;
    /// A heap block that `mmap` gave.
    bool is_mapping;
    ThreadId owner;
    /// Where a local began, or 0 if that was before tracing did.
    TraceContext birth;
    CallStack made;
    /// All 0 while the object lives, or if it ended with its thread.
    CallStack ended;
};

/// What some bytes held before any step touched them. Bit i of `bytes` selects the byte at offset
/// i. With no bytes, `value` is the PageAccess from this address up to the next such record.
struct InitialRecord {
    Address address;
    std::uint16_t bytes;
    bool hidden;
    Bits value;
    Bits undefined;
};

/// Bytes whose accesses race with nothing.
struct ByteRange {
    Address address;
    std::uint64_t size;

    /// An annotation with no size names an object by its first byte.
    bool tolerates(const ByteRange& access) const {
        return access.address >= address && (access.address + access.size <= address + size ||
                                             (size == 1 && access.address == address));
    }
    auto operator<=>(const ByteRange&) const = default;
};

/// The numbers are those of `plait_violation`, by which the library models name them.
enum class ViolationKind : std::uint8_t {
    assertion = 0,
    data_race = 1,
    deadlock = 2,
    livelock = 3,
    use_after_free = 4,
    double_free = 5,
    invalid_access = 6,
    uninitialized_read = 7,
    lock_misuse = 8,
    barrier_misuse = 9,
    crash = 10,
    leak = 11,
    not_linearizable = 12,
};

constexpr bool is_stuck(ViolationKind kind) {
    return kind == ViolationKind::deadlock || kind == ViolationKind::livelock;
}

enum class Ending : std::uint8_t {
    /// The process died without saying why.
    lost,
    /// The program exited, or all its threads ended.
    completed,
    /// Nobody could move, and an assumption or a bound had stopped some thread.
    stopped,
    violation,
    refusal,
    /// The run outgrew one of the runtime's limits.
    overflow,
    /// The turns or waypoints could not be followed.
    diverged,
};

enum class Role : std::uint8_t {
    /// Where the run failed, was refused or diverged.
    culprit,
    /// The earlier access of a race.
    rival,
    /// Blocked for good at `event`.
    waits,
    /// Stutters for good in the loop at `site`.
    spins,
    /// Took a mutex at `event`, and still holds it.
    holds,
};

/// A thread's part in how the run ended.
struct Remark {
    Role role;
    ThreadId thread;
    TraceContext context;
    SiteId site;
    TraceEvent event;
    /// The memory or mutex concerned, or 0. Its object is listed if there is one nearby.
    Address address;
};

/// A violation that the run went past. A race changes nothing; any other stops its thread.
struct PassedViolation {
    ViolationKind kind;
    Remark culprit;
    std::optional<Remark> rival = {};
    /// A race with `free`.
    bool provisional = false;
};

struct Outcome {
    Ending ending;
    ViolationKind violation;
    /// A race with `free`. The run went on to its end, and a use after free would take precedence.
    bool provisional;
    int exit_status;
    /// Of a run that is steered into a trap: how many events there were until it got there, or 0.
    TraceEvent events_before_trap;
    std::array<char, 512> text;

    std::string_view message() const { return text.data(); }
};

/// A view of the columns, valid until the next run starts.
struct Trace {
    Outcome outcome;
    std::span<const ContextRecord> contexts;
    std::span<const TermRecord> terms;
    std::span<const EventRecord> events;
    std::span<const OperandRecord> operands;
    std::span<const ObjectRecord> objects;
    std::span<const InitialRecord> initials;
    std::span<const Remark> remarks;
    std::span<const Turn> turns;
    std::span<const std::uint32_t> choices;
    /// What this run adds to the request's tables.
    std::span<const Placement> placements;
    std::span<const PointKey> threads;
    /// The start of the program's standard output and error, if the request was `detailed`.
    std::span<const char> output;
    std::span<const PassedViolation> passed = {};
    std::span<const ByteRange> tolerated = {};
    std::span<const Lag> lags = {};
    std::span<const Input> inputs = {};
    /// The `label_key` of each `plait_reachable` that the run or its set-up has passed.
    std::span<const std::uint64_t> labels = {};
    /// Of a test of linearizability: one description, the calls in the order in which they began,
    /// and the table that its terms read.
    std::span<const TestRecord> test = {};
    std::span<const CallRecord> calls = {};
    std::span<const std::uint32_t> table = {};
};

/// `site`, and then the call sites around it. `contexts` are a trace's or the graph's.
template <class Contexts>
std::vector<SiteId> call_chain(const Contexts& contexts, std::uint32_t context, SiteId site) {
    std::vector<SiteId> chain{site};
    for (; context != 0; context = contexts[context].parent) {
        if (contexts[context].kind == ContextKind::call) {
            chain.push_back(contexts[context].site);
        }
    }
    return chain;
}

constexpr PointKey context_key(PointKey parent, SiteId site, ContextKind kind,
                               std::uint64_t index) {
    return mix(mix(parent, std::uint64_t{site} << 8 | static_cast<std::uint8_t>(kind)), index);
}

constexpr PointKey point_key(PointKey context, SiteId site, std::uint32_t ordinal) {
    return mix(context, std::uint64_t{site} << 32 | ordinal);
}

constexpr std::uint64_t label_key(std::string_view label) {
    std::uint64_t key = 0;
    for (const char byte : label) {
        key = mix(key, static_cast<unsigned char>(byte));
    }
    return key;
}

/// The request's tables, with what its run added.
void extend(Tables& tables, const Trace& trace);

/// The schedule that repeats the run which `request` gave rise to.
Schedule schedule_of(const RunRequest& request, const Trace& trace);

}  // namespace plait::runtime
