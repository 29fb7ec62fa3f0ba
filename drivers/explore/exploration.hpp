#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drivers/explore/runner.hpp"
#include "encoder/reductions.hpp"
#include "runtime/protocol/schedule.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::runtime {
class EventGraph;
}  // namespace plait::runtime

namespace plait::search {
class Team;
}  // namespace plait::search

namespace plait::drivers {

/// The last three are the search, with one method first.
enum class Engine : std::uint8_t { automatic, sat, search, layers, look_ahead, sets };

constexpr bool uses_solver(Engine engine) {
    return engine == Engine::automatic || engine == Engine::sat;
}

struct ExplorationStats {
    std::uint64_t executions = 0;
    std::uint64_t solver_calls = 0;
    std::uint64_t searches = 0;
    /// Of the event graph, and of the latest encoding of it.
    std::uint64_t events = 0;
    std::uint64_t open_goals = 0;
    std::uint64_t variables = 0;
    std::uint64_t clauses = 0;
    std::uint64_t states = 0;
    /// How far the threads have come in the search that is under way, from 0 to 1.
    double depth = 0;
    double running_seconds = 0;
    double encoding_seconds = 0;
    double solving_seconds = 0;
    double searching_seconds = 0;
};

struct ExplorationOptions {
    runtime::Settings settings;
    encoder::Reductions reductions;
    Engine engine = Engine::automatic;
    bool warmup = true;
    /// Go on after a violation, and list them all in `Exploration::failures`.
    bool keep_going = false;
    std::uint64_t seed = 0;
    unsigned jobs = 1;
    /// What the search may take in each process.
    std::size_t search_bytes = std::size_t{1400} << 20;
    /// Null unless other processes help.
    search::Team* team = nullptr;
    /// Polled often; true ends the exploration.
    std::function<bool()> interrupted;
    /// Called after each run, with whether the run showed anything new.
    std::function<void(const runtime::RunRequest&, const runtime::Trace&, bool novel,
                       const ExplorationStats&)>
        on_run;
    /// Called once, however the exploration ends.
    std::function<void(const runtime::EventGraph&)> on_final_graph;
    /// Called with the text of each problem.
    std::function<void(std::string)> on_problem;
    /// Called with the DIMACS of the formula that the solver refuted to end the exploration.
    std::function<void(std::string)> on_closing_formula;

    /// For runs and problems alike, since some reductions need the first race to end the check.
    runtime::Settings run_settings() const {
        runtime::Settings result = settings;
        result.ends_at_violation = keep_going ? runtime::no_violation : 0;
        return result;
    }
};

/// A site and then the call sites around it, innermost first.
using CallChain = std::vector<runtime::SiteId>;

struct ReachedBound {
    runtime::CutReason reason;
    CallChain where;
};

/// A violation that the exploration went past.
struct Failure {
    runtime::ViolationKind kind{};
    /// A race with `free`.
    bool provisional = false;
    /// The culprit, the two accesses of a race, or where threads are stuck; sorted.
    std::vector<CallChain> call_chains = {};
    /// Ends at this violation.
    runtime::Schedule schedule = {};
};

/// The program may exit while other threads have not ended.
struct EarlyExit {
    CallChain exit;
    /// Where those threads are created; nothing for the main thread.
    std::vector<CallChain> creations;
};

enum class Conclusion : std::uint8_t {
    /// No goal is left. That is a proof unless `bounds` or `failures` has entries.
    exhausted,
    /// No goal is left, but assumptions stopped every run before the program ended.
    vacuous,
    /// A run ended in a violation, a refusal or an overflow, or was lost: replay `schedule` to see
    /// it.
    run_failed,
    /// Two runs disagreed about what happens at `where`, or a guided run left its model there.
    nondeterministic,
    interrupted,
    /// Only the state search was allowed, and it ran out of room.
    too_large,
    /// The memory model cannot say what the access at `where` does beside one of another size.
    mixed_sizes,
    /// The search found a livelock, but no run found inputs that keep to its assumptions.
    unconfirmed,
};

struct Exploration {
    Conclusion conclusion = Conclusion::exhausted;
    runtime::Outcome outcome{};
    std::optional<runtime::Schedule> schedule;
    std::vector<ReachedBound> bounds;
    std::vector<Failure> failures;
    /// Once no goal is left: all that some schedule may have.
    std::vector<EarlyExit> early_exits;
    /// For `nondeterministic`, what differed; after an early end, a goal that was still open, if
    /// any.
    std::string detail;
    CallChain where;
    /// After an early end: a loop that the schedule prolongs, and that kept the check busy.
    CallChain long_loop;
    /// An input of the latest problem that has too many values for the search.
    CallChain wide_input;
    /// Once no goal is left: the calls of `exit` at which some blocks cannot be told to be leaks.
    std::vector<CallChain> partial_audits;
    /// The `label_key` of each `plait_reachable` that some run has passed.
    std::set<std::uint64_t> labels;
    ExplorationStats stats;
};

/// Runs the program, merges the runs into one event graph, and steers further runs to the graph's
/// goals until a run fails or no goal is left. Throws std::logic_error on a fault of plait's own.
Exploration explore(Runner& runner, const ExplorationOptions& options);

}  // namespace plait::drivers
