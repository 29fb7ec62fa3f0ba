#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "encoder/analysis/memory_map.hpp"
#include "encoder/analysis/static_order.hpp"
#include "encoder/types.hpp"

/// One event graph, reduced to what a prover has to decide: a small program over a few cells, in
/// which everything unknown or wrong is a goal. Its executions are prefixes of real ones.
namespace plait::encoder {

/// A step's index in its thread. Only the transfer of a back edge does not go forwards.
using StepId = std::uint32_t;
using GoalId = std::uint32_t;

enum class StepKind : std::uint8_t {
    // Steps that other threads can notice or hold up.
    start,
    end,
    create,  // target: the thread
    join,    // target: the thread
    access,
    lock,  // target: the mutex, which is no cell
    unlock,
    arrive,  // target: the round
    leave,   // target: the round; waits until it is full

    // Steps that a thread takes alone.
    choice,  // sets `parameters[0]` to any number below `target`; but see `any_value`
    branch,
    merge,      // sets `parameters` from the transfer taken
    back_edge,  // leads to its loop's header, a merge through which every path to it has come

    // Sinks.
    goal,     // target: the goal
    stutter,  // target: the first step of the iteration that changed nothing
    stop,  // an exit, a failed assumption or a bound: the thread is done, and nothing is deadlocked
};

/// The target of a choice that is a wide input: each value of its parameter is an alternative.
inline constexpr std::uint32_t any_value = none - 1;

enum class StepClass : std::uint8_t { visible, local, sink };

constexpr StepClass class_of(StepKind kind) {
    switch (kind) {
        case StepKind::start:
        case StepKind::end:
        case StepKind::create:
        case StepKind::join:
        case StepKind::access:
        case StepKind::lock:
        case StepKind::unlock:
        case StepKind::arrive:
        case StepKind::leave: return StepClass::visible;
        case StepKind::choice:
        case StepKind::branch:
        case StepKind::merge:
        case StepKind::back_edge: return StepClass::local;
        case StepKind::goal:
        case StepKind::stutter:
        case StepKind::stop: break;
    }
    return StepClass::sink;
}

constexpr bool is_visible(StepKind kind) {
    return class_of(kind) == StepClass::visible;
}

constexpr bool is_sink(StepKind kind) {
    return class_of(kind) == StepClass::sink;
}

struct Read {
    CellId cell = 0;
    TermId variable = 0;
    /// Where these bits lie in what the event yields, or `none`.
    std::uint32_t first_bit = none;
};

struct Write {
    CellId cell = 0;
    TermId value = 0;
    TermId condition = Terms::yes;
};

struct Transfer {
    /// A branch takes the first transfer whose value its selector has, or else the last.
    Bits value = 0;
    StepId target = none;
    std::vector<TermId> arguments = {};
};

/// A run has fewer events than this many bits can count.
inline constexpr unsigned round_number_width = 32;

/// What a step does to the program's memory or to a synchronisation object, whether or not the
/// values matter. Races are found from these.
struct Footprint {
    /// Cells of the memory map, which the problem may have dropped.
    CellId first_cell = 0;
    std::uint32_t cell_count = 0;
    bool reads = false;
    /// The condition under which it writes.
    TermId writes = Terms::no;
    /// At a barrier that counts its arrivals in a cell: the number of the thread's round.
    TermId round = 0;
};

/// What a step has to do with a memory model that keeps old stores.
enum class Exposure : std::uint8_t {
    /// Nothing: it is on no cycle that sequential consistency would forbid.
    unseen,
    /// It is an event, such as a fence, or an access that is ordered with all that it conflicts
    /// with.
    ordered,
    /// It contends for its location, and acts on the latest store.
    latest,
    /// It may act on an old one.
    lagging,
};

struct Step {
    StepKind kind = StepKind::access;
    /// The event that this stands for, or follows. Neighbours with one node are one atomic action,
    /// or alternatives for its address.
    NodeId node = 0;
    std::uint32_t target = none;
    /// The steps of a transaction are one point of the order: no other thread comes between them.
    std::uint32_t transaction = 0;
    /// It cannot be put off past the steps of other threads.
    bool commits = true;

    /// Reads come first, and `enabled` and the writes may use them.
    Few<Read> reads = {};
    Few<Write> writes = {};
    TermId enabled = Terms::yes;
    /// What it acquires and releases. The second applies if its footprint does not write. Steps on
    /// mutexes and barriers have the orders that POSIX promises.
    MemoryOrder order = MemoryOrder::plain;
    MemoryOrder failure_order = MemoryOrder::plain;
    /// The writes go to the store buffer, and the step has no reads.
    bool buffered = false;
    /// It waits until the store buffer is empty.
    bool drains = false;
    Footprint footprint = {};
    Exposure exposure = Exposure::unseen;
    /// The weak location that it accesses, if it is seen. While a problem is lowered: its first
    /// cell.
    std::uint32_t location = none;
    /// Its write loses nothing by being made at once, since all that it contends with can lag.
    bool is_early = false;
    /// The weak locations that it writes without contending, after which no older store is read.
    Few<std::uint32_t> overwrites = {};
    /// The mutexes, as cells of the memory map, that the thread holds on every path.
    Few<CellId> mutexes = {};
    /// Of a step at which the thread may stay: the mutexes that it may hold, and when it does.
    std::vector<std::pair<std::uint32_t, TermId>> keeps_locked = {};
    /// It races with nothing, though it may conflict with anything.
    bool tolerated = false;
    /// A race goal is about this step.
    bool may_race = false;
    /// It is plain, and conflicts with other threads' steps only in races that end the check.
    bool only_races = false;
    /// The deadlock goal asks for a thread that is stuck somewhere else.
    bool known_wait = false;
    /// Of a selection and its access: selecting may keep an iteration from being a stutter.
    bool steers = false;
    /// Of a back edge: the transaction may go on through what follows the header.
    bool keeps_transaction = false;

    TermId selector = 0;
    /// The selector, or the choice, is what the node's event yields.
    bool mirrors_event = false;
    /// If not empty, the choice is an index into these, and that is what the event yields.
    std::vector<std::uint64_t> representatives = {};
    /// If not 0, the branch matters only if this variable does.
    TermId guards = 0;
    std::vector<TermId> parameters = {};
    /// One, or several for a branch, or none for an end or a sink.
    Few<Transfer> next = {};

    bool contends() const { return exposure >= Exposure::latest; }
    /// Of an access. A load that nothing conflicts with has no footprint.
    bool loads() const { return footprint.reads || footprint.cell_count == 0; }
    MemoryOrder order_if(bool writes_location) const {
        return writes_location    ? order
               : is_atomic(order) ? std::max(failure_order, MemoryOrder::relaxed)
                                  : order;
    }

    bool may_block() const {
        return enabled != Terms::yes || kind == StepKind::join || kind == StepKind::lock ||
               kind == StepKind::leave;
    }
};

enum class GoalKind : std::uint8_t {
    /// An edge of the graph that no run has followed to its next event.
    branch,
    /// A value that no run has had at a split: a callee, a size or a count.
    value,
    address,
    function_row,
    /// Use after free, an uninitialised read or misuse of a mutex, at the node.
    violation,
    /// Every thread has ended, is blocked, or stutters on final values; and not all have ended.
    /// Or, where there are cycles, no schedule leads any thread out of its loop.
    deadlock,
    race,
};

struct Goal {
    GoalKind kind = GoalKind::branch;
    NodeId node = 0;
    std::uint64_t direction = 0;
};

struct StepRef {
    ThreadId thread = 0;
    StepId step = 0;

    auto operator<=>(const StepRef&) const = default;
};

/// Reached when two of these steps that race with each other are both next.
struct RaceGoal {
    struct Side {
        StepRef step;
        bool writes;
        bool plain;

        bool races_with(const Side& other) const {
            return step.thread != other.step.thread && (writes || other.writes) &&
                   (plain || other.plain);
        }
    };

    GoalId goal = 0;
    std::vector<Side> sides;
};

enum class Ghost : std::uint8_t {
    /// The cell has no part in following happens-before.
    other,
    /// The thread happens after the selected access.
    knows,
    /// It did at its latest release fence.
    released,
    /// It will at its next acquire fence.
    collected,
    /// Its creator did.
    inherits,
    /// Acquiring this cell or mutex makes a thread do so; or leaving this static round, or this
    /// round of a barrier that counts its arrivals.
    carries,
    round_carries,
    counted_round_carries,
    /// The marks: an access of this class to these suspects' cell conflicts with the selected one.
    conflicts_with_atomic_read,
    conflicts_with_atomic_write,
    conflicts_with_plain_read,
    conflicts_with_plain_write,
};

struct Cell {
    CellKind kind = CellKind::data;
    unsigned width = 0;
    Bits initial = 0;
    Address address = 0;
    /// For part of a local: where it began.
    ContextId birth = 0;
    /// Its id in the memory map; a ghost has none.
    CellId origin = none;
    Ghost ghost = Ghost::other;
    /// The weak location whose stores each have a value of it.
    std::uint32_t location = none;

    bool is_mark() const {
        return ghost == Ghost::conflicts_with_atomic_read ||
               ghost == Ghost::conflicts_with_atomic_write ||
               ghost == Ghost::conflicts_with_plain_read ||
               ghost == Ghost::conflicts_with_plain_write;
    }
    bool is_carrier() const {
        return ghost == Ghost::carries || ghost == Ghost::round_carries ||
               ghost == Ghost::counted_round_carries;
    }
};

/// Memory, a mutex or a hidden cell whose accesses an interleaving may not do justice to. It has an
/// order of coherence of its own, and its stores carry what their threads had seen.
struct WeakLocation {
    /// Fences do not synchronise through it, and no access to it is `seq_cst`.
    bool is_library = false;
    /// All that contend for it are free to lag.
    bool is_free = false;
};

struct Problem {
    const EventGraph* graph = nullptr;
    std::shared_ptr<const Layout> layout;
    std::shared_ptr<const StaticOrder> order;
    runtime::Settings settings;
    /// A draft alone does not keep an iteration from being a stutter.
    bool spares_drafts = false;
    /// The graph has back edges, so only the search can decide the problem. It then has no
    /// stutters: an iteration that changed nothing ends in a back edge too.
    bool has_cycles = false;

    Terms terms = {};
    std::uint32_t variable_count = 0;
    /// Empty for a thread that no run has started. Only the main thread starts uncreated.
    std::vector<std::vector<Step>> threads = {};
    std::vector<Cell> cells = {};
    std::uint32_t mutex_count = 0;
    /// Empty unless the memory model allows the program more than its interleavings.
    std::vector<WeakLocation> locations = {};

    std::vector<Goal> goals = {};
    /// `none` if nothing can block for good.
    GoalId deadlock = none;
    std::vector<RaceGoal> races = {};
    /// Ghosts follow happens-before, so a race is a goal however far apart its accesses run.
    bool follows_happens_before = false;
    /// Ghosts may keep an iteration from being a stutter, whichever access is selected.
    bool ghosts_steer = false;

    /// Where runs were stopped by a bound that has to stand.
    std::vector<runtime::Cut> bounds = {};
    /// Loops and recursions that were cut although no schedule changes their length, each with
    /// the furthest iteration at which that was.
    std::map<runtime::SiteId, std::uint64_t> bounds_to_raise = {};
    /// Loops in which runs have waited, and yet changed something.
    std::set<runtime::SiteId> busy_waits = {};
    /// Of the loops that the schedule ends, the iteration with the highest number; or 0.
    ContextId longest_loop = 0;

    const Step& operator[](StepRef at) const { return threads[at.thread][at.step]; }
    const std::vector<Round>& rounds() const { return order->barriers().rounds(); }
    bool is_weak() const { return !locations.empty(); }

    std::uint64_t step_count() const {
        std::uint64_t count = 0;
        for (const std::vector<Step>& steps : threads) {
            count += steps.size();
        }
        return count;
    }
    TermId fresh_variable(unsigned width) { return terms.variable(width, variable_count++); }
    GoalId add_goal(const Goal& goal) {
        goals.push_back(goal);
        return static_cast<GoalId>(goals.size() - 1);
    }
};

/// Calls `visit(at, step)`, thread by thread. The steps can be changed if the problem can.
template <class AnyProblem, class Visit>
void for_each_step(AnyProblem& problem, Visit visit) {
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (StepId id = 0; id < problem.threads[thread].size(); ++id) {
            visit(StepRef{thread, id}, problem.threads[thread][id]);
        }
    }
}

/// By mutex: whether some thread may block, stutter or end while it holds that.
inline std::vector<bool> may_stay_locked(const Problem& problem) {
    std::vector<bool> stays(problem.mutex_count);
    for (const std::vector<Step>& steps : problem.threads) {
        for (const Step& step : steps) {
            for (const auto& [mutex, condition] : step.keeps_locked) {
                stays[mutex] = true;
            }
        }
    }
    return stays;
}

/// Whether a cell means nothing to the next run of the iteration that ends in `stutter`, so that a
/// livelock does not need it to keep its value.
inline bool is_transient(const Problem& problem, CellId cell, const Step& stutter) {
    return problem.cells[cell].kind == CellKind::ghost ||
           problem.graph->is_within(problem.cells[cell].birth,
                                    (*problem.graph)[stutter.node].context);
}

/// Whether the step is a draft of the very iteration that ends in `stutter`.
inline bool is_draft_of(const Problem& problem, const Step& step, const Step& stutter) {
    const EventGraph& graph = *problem.graph;
    return problem.spares_drafts && graph[step.node].operation.draft &&
           graph.iteration_of(graph[step.node].context) == graph[stutter.node].context;
}

inline bool is_fence(const Problem& problem, const Step& step) {
    return step.kind == StepKind::access &&
           (*problem.graph)[step.node].operation.kind == EventKind::fence;
}

/// Whether the step ends an iteration of a wait, or a lap.
inline bool goes_round(const Step& step) {
    return step.kind == StepKind::stutter || step.kind == StepKind::back_edge;
}

/// Whether a thread that keeps coming to this step is in a livelock, and not in a blocked call.
inline bool is_spin(const Problem& problem, const Step& step) {
    return goes_round(step) && !(*problem.graph)[step.node].operation.polls;
}

/// Whether the step chooses whom a signal wakes.
inline bool chooses_sleeper(const Problem& problem, const Step& step) {
    const auto& operation = (*problem.graph)[step.node].operation;
    return step.kind == StepKind::choice && operation.kind == EventKind::choice &&
           operation.alternatives == runtime::among_threads;
}

/// Whether the step chooses if something happens for no reason, as when a weak CAS fails. No
/// livelock may rest on its choosing 1.
inline bool is_spurious(const Problem& problem, const Step& step) {
    const auto& operation = (*problem.graph)[step.node].operation;
    return step.kind == StepKind::choice && operation.kind == EventKind::choice &&
           operation.alternatives != runtime::among_threads;
}

}  // namespace plait::encoder
