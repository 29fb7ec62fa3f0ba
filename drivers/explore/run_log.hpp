#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "drivers/explore/exploration.hpp"
#include "drivers/explore/known_failures.hpp"
#include "runtime/graph/event_graph.hpp"

namespace plait::drivers {

/// Why the work on one graph ends.
enum class Halt : std::uint8_t {
    /// The exploration is decided; its result says how.
    concluded,
    /// Runs are traced in another way from now on, so the graph has been emptied.
    restarted,
};

struct [[nodiscard]] RunResult {
    runtime::Growth growth = {};
    std::optional<Halt> halt = {};
};

/// Runs the program, and keeps what the runs have shown.
class RunLog {
public:
    RunLog(Runner& runner, const ExplorationOptions& options, Exploration& result);

    /// Follows the waypoints, and goes on at random or fairly.
    RunResult run(const std::vector<runtime::Waypoint>& waypoints, bool at_random);
    /// A run costs far less than a solve, so this follows them and goes on at random for as long as
    /// that pays: at least until `patience` runs in a row have added no structure.
    RunResult run_series(const std::vector<runtime::Waypoint>& waypoints, unsigned patience);
    /// Follows them into a cycle that the search has shown to have no way out.
    RunResult run_into_trap(const std::vector<runtime::Waypoint>& waypoints);
    /// True if one of these loops was not cyclic before. The graph is then empty.
    bool make_cyclic(const std::set<runtime::SiteId>& loops);
    /// True if some loop was cyclic. The graph is then empty, and none will be again.
    bool give_up_cycles();
    /// Lets a loop or recursion go several times as far as before, and beyond `reached`. False if
    /// no run has been cut there since the last time.
    bool raise_bound(runtime::SiteId site, std::uint64_t reached);

    const runtime::EventGraph& graph() const { return graph_; }
    /// Whether some run has got to the end of the program.
    bool has_completed() const { return has_completed_; }
    /// The result holds a race with `free`, which stands unless a run finds something worse.
    bool has_provisional_race() const { return result_.schedule.has_value(); }
    /// Whether it had a violation that did not end the exploration.
    bool last_run_failed() const { return last_run_failed_; }
    bool last_run_took_inputs() const { return last_run_took_inputs_; }
    KnownFailures& known_failures() { return known_failures_; }

private:
    void prepare(const std::vector<runtime::Waypoint>& waypoints, bool at_random);
    RunResult record(const runtime::Trace& trace);
    /// Returns whether the run decides the exploration.
    bool judge(const runtime::Trace& trace);
    bool screen_new_sites(const runtime::Trace& trace);
    void restart();

    Runner& runner_;
    const ExplorationOptions& options_;
    Exploration& result_;
    runtime::RunRequest request_;
    runtime::EventGraph graph_;
    /// Where a run has been cut since the bound there was last raised.
    std::set<runtime::SiteId> cut_sites_;
    bool allows_cycles_;
    bool has_completed_ = false;
    bool last_run_failed_ = false;
    bool last_run_took_inputs_ = false;
    KnownFailures known_failures_;
};

}  // namespace plait::drivers
