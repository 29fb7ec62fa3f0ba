#pragma once

#include <deque>
#include <optional>

#include "drivers/explore/solver_share.hpp"
#include "search/team/team.hpp"

namespace plait::drivers {

/// The solver in all processes of a team, each with a share of the goals.
class TeamSolver {
public:
    TeamSolver(const encoder::Problem& problem, const ExplorationOptions& options,
               std::function<bool()> interrupted);

    /// For the leader. Each process gets the whole budget.
    encoder::Answer find(std::uint64_t budget, encoder::Witness& witness, ExplorationStats& stats);
    void strike(encoder::GoalId goal) { struck_.push_back(goal); }
    /// As in `Portfolio`.
    void widen();
    std::uint64_t clauses() const { return share_ ? share_->clauses() : 0; }

    /// For a helper.
    void serve(search::ParcelReader details);
    void forget_formula() { share_.reset(); }

private:
    /// Returns what each process has answered, to the leader.
    std::vector<search::Parcel> solve_together(std::uint64_t budget);

    const encoder::Problem& problem_;
    const ExplorationOptions& options_;
    std::function<bool()> interrupted_;
    search::Team& team_;
    std::optional<SolverShare> share_;
    /// Those that the shares have yet to hear of.
    std::vector<encoder::GoalId> struck_;
    /// The graph has values that the helpers lack.
    bool has_new_values_ = false;
    /// Several processes may find one at once.
    std::deque<encoder::Witness> witnesses_;
};

}  // namespace plait::drivers
