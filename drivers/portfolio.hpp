#pragma once

#include <memory>

#include "drivers/exploration.hpp"
#include "encoder/prover.hpp"
#include "encoder/sat/sat_prover.hpp"

namespace plait::drivers {

/// The provers that work on one problem.
class Portfolio {
public:
    Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
              ExplorationStats& stats);

    /// Works until it has a witness or a proof. Throws Interrupted.
    encoder::Finding decide(encoder::Witness& witness);
    /// Looks for one more witness, for about as long as building the problem anew would take.
    bool harvest(encoder::Witness& witness);
    void strike(encoder::GoalId goal);

private:
    encoder::Finding solve(std::uint64_t budget, encoder::Witness& witness);

    const encoder::Problem& problem_;
    const ExplorationOptions& options_;
    ExplorationStats& stats_;
    std::unique_ptr<encoder::SatProver> sat_;
};

}  // namespace plait::drivers
