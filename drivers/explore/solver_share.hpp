#pragma once

#include <functional>
#include <memory>

#include "drivers/explore/exploration.hpp"
#include "encoder/sat/sat_prover.hpp"

namespace plait::drivers {

/// The solver at work on some of a problem's goals. It only reads the problem and its graph, and
/// keeps its own figures, so that shares can work side by side.
class SolverShare {
public:
    /// It takes the part with this index, of `parts`.
    SolverShare(const encoder::Problem& problem, const ExplorationOptions& options,
                std::size_t part, std::size_t parts, std::function<bool()> interrupted);

    /// Builds the formula at the first call.
    encoder::Answer find(std::uint64_t budget);
    /// Of the latest `find`.
    encoder::Answer answer() const { return answer_; }
    encoder::Witness& witness() { return witness_; }
    void strike(encoder::GoalId goal);

    std::uint64_t clauses() const { return prover_ ? prover_->clauses() : 0; }
    std::string dimacs() const { return prover_->dimacs(); }
    /// Adds what it has done since the last call.
    void report(ExplorationStats& stats);

private:
    const encoder::Problem& problem_;
    const ExplorationOptions& options_;
    std::function<bool()> interrupted_;
    std::vector<encoder::GoalId> struck_;
    /// How many of them the prover knows of.
    std::size_t told_ = 0;
    std::unique_ptr<encoder::SatProver> prover_;
    encoder::Answer answer_ = encoder::Answer::unknown;
    encoder::Witness witness_;
    ExplorationStats unreported_;
};

/// Roughly the work of building a problem's formula.
std::uint64_t encoding_cost(const encoder::Problem& problem);

}  // namespace plait::drivers
