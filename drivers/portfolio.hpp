#pragma once

#include <memory>

#include "drivers/exploration.hpp"
#include "encoder/prover.hpp"
#include "encoder/sat/sat_prover.hpp"
#include "encoder/search/search_prover.hpp"

namespace plait::drivers {

/// The search alone is allowed, and the problem is too large for it.
struct SearchGaveUp {};

/// The provers that work on one problem. They take turns under budgets that double, so the one that
/// suits the problem is slowed only by a small factor.
class Portfolio {
public:
    Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
              ExplorationStats& stats);

    /// Works until it has a witness or a proof. Throws Interrupted or SearchGaveUp.
    encoder::Finding decide(encoder::Witness& witness);
    /// Looks for one more witness, for about as long as getting this far anew would take.
    bool harvest(encoder::Witness& witness);
    void strike(encoder::GoalId goal);

private:
    bool can_search() const { return search_ && !search_->has_given_up(); }
    encoder::Finding search(std::uint64_t budget, encoder::Witness& witness);
    encoder::Finding solve(std::uint64_t budget, encoder::Witness& witness);
    encoder::Finding unless_interrupted(encoder::Finding finding) const;

    const encoder::Problem& problem_;
    const ExplorationOptions& options_;
    ExplorationStats& stats_;
    std::unique_ptr<encoder::SearchProver> search_;
    /// Made at its first turn.
    std::unique_ptr<encoder::SatProver> sat_;
    std::vector<encoder::GoalId> struck_;
    bool search_leads_ = false;
};

}  // namespace plait::drivers
