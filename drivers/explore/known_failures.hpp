#pragma once

#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "drivers/explore/exploration.hpp"
#include "encoder/prover.hpp"

namespace plait::drivers {

/// Whether a run that reaches such a goal fails, rather than shows something new.
bool is_violation(encoder::GoalKind kind);

/// What lets an exploration go on after a violation. It lists those that runs show, and takes the
/// goals that lead to them out of later problems. Each witness that fails uses up a goal, and the
/// graph has only so many, so the exploration ends.
class KnownFailures {
public:
    explicit KnownFailures(std::vector<Failure>& list) : list_(list) {}

    /// Lists the run's violations.
    void add_run(const runtime::RunRequest& request, const runtime::Trace& trace);
    /// The latest run followed `witness`, and had a violation. `in_vain` if the problem was up to
    /// date and the graph has not grown.
    void settle(const encoder::Problem& problem, const encoder::Witness& witness, bool in_vain);
    /// The graph, by whose nodes they are named, has been emptied.
    void forget_goals() {
        settled_.clear();
        deadlock_settled_ = false;
    }
    /// Leaves the problem with the goals that may still show something new.
    void prune(encoder::Problem& problem) const;

private:
    using GoalName = std::tuple<encoder::GoalKind, runtime::NodeId, std::uint64_t>;

    void add(Failure failure, std::uint32_t number, const runtime::RunRequest& request,
             const runtime::Trace& trace);
    void add_race(const CallChain& one, const CallChain& other);
    void prune_races(encoder::Problem& problem) const;
    void prune_deadlock(encoder::Problem& problem) const;

    std::vector<Failure>& list_;
    std::map<std::pair<runtime::ViolationKind, std::vector<CallChain>>, std::size_t> positions_;

    std::set<GoalName> settled_;
    /// For each access, those that it is known to race with.
    std::map<CallChain, std::set<CallChain>> races_;
    /// Where threads have been stuck for good.
    std::set<CallChain> waits_;
    bool has_new_wait_ = false;
    bool deadlock_settled_ = false;
};

}  // namespace plait::drivers
