#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <thread>

#include "drivers/explore/solver_share.hpp"
#include "drivers/explore/team_solver.hpp"
#include "search/searches.hpp"

namespace plait::drivers {

/// The problem is too large for the search, and the solver may not or cannot take it.
struct SearchGaveUp {};

/// The provers that work on one problem. They alternate under budgets that double, so the one that
/// suits the problem is slowed only by a small factor. With more than one job they work at once,
/// and the solver's jobs share the goals. The processes of a team all alternate together.
class Portfolio {
public:
    Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
              ExplorationStats& stats);

    /// Works until it has a witness or a proof. Throws Interrupted or SearchGaveUp.
    encoder::Answer decide(encoder::Witness& witness);
    /// Runs have written new values, but the graph has not grown. The solver starts again with room
    /// for them, and the search can go on.
    void widen();
    /// Looks for one more witness, for about as long as getting this far anew would take.
    bool harvest(encoder::Witness& witness);
    void strike(encoder::GoalId goal);
    /// The iteration that the search has last followed for more laps than `--unroll`, or 0.
    runtime::ContextId deep_loop() const { return search_ ? search_->deep_loop() : 0; }
    /// After the answer `nothing`: the cycles that keep that from being a proof.
    std::vector<runtime::Cut> bounds() const {
        return problem_.has_cycles ? search_->bounds() : std::vector<runtime::Cut>{};
    }

private:
    bool can_search() const { return search_ && !search_->has_given_up(); }
    bool can_solve() const { return team_solver_ || !shares_.empty(); }
    void deal_goals();
    bool must_stop() const;
    void note_progress();
    void check_interrupt() const;
    encoder::Answer search(std::uint64_t budget, encoder::Witness& witness);
    encoder::Answer solve(std::uint64_t budget, encoder::Witness& witness);
    encoder::Answer work_until_answered(encoder::Witness& witness);
    bool solver_waits() const;
    std::uint64_t search_budget() const;
    std::uint64_t solver_budget() const;
    encoder::Answer alternate(encoder::Witness& witness);
    encoder::Answer race(encoder::Witness& witness);
    encoder::Answer outcome_of_shares(encoder::Witness& witness);

    const encoder::Problem& problem_;
    const ExplorationOptions& options_;
    ExplorationStats& stats_;
    std::unique_ptr<search::Searches> search_;
    std::deque<SolverShare> shares_;
    /// In place of the shares.
    std::optional<TeamSolver> team_solver_;
    /// Who has given the latest answer; and if it was the solver, which share.
    bool has_solver_answered_ = false;
    std::size_t latest_share_ = 0;
    std::uint64_t earlier_states_;
    std::uint64_t budget_;
    std::uint64_t encoding_cost_;

    /// Only this thread may ask the options about interrupts.
    std::thread::id owner_ = std::this_thread::get_id();
    std::atomic<bool> race_is_over_ = false;
};

}  // namespace plait::drivers
