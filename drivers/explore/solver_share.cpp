#include "drivers/explore/solver_share.hpp"

#include "drivers/system/scoped_timer.hpp"
#include "encoder/problem/build.hpp"
#include "solver/sat.hpp"

namespace plait::drivers {

using encoder::Answer;

SolverShare::SolverShare(const encoder::Problem& problem, const ExplorationOptions& options,
                         std::size_t part, std::size_t parts, std::function<bool()> interrupted)
    : problem_(problem),
      options_(options),
      interrupted_(std::move(interrupted)),
      struck_(open_goals(problem)) {
    // Neighbouring goals have much of their proofs in common.
    const auto boundary = [&](std::size_t index) {
        return struck_.begin() + static_cast<std::ptrdiff_t>(index * struck_.size() / parts);
    };
    struck_.erase(boundary(part), boundary(part + 1));
}

Answer SolverShare::find(std::uint64_t budget) {
    try {
        if (!prover_) {
            const ScopedTimer timer(unreported_.encoding_seconds);
            told_ = 0;
            prover_ =
                std::make_unique<encoder::SatProver>(problem_, options_.reductions, interrupted_,
                                                     options_.on_closing_formula != nullptr);
        }
        for (; told_ < struck_.size(); ++told_) {
            prover_->strike(struck_[told_]);
        }
        const ScopedTimer timer(unreported_.solving_seconds);
        const std::uint64_t calls = prover_->calls();
        answer_ = prover_->find(budget, witness_);
        unreported_.solver_calls += prover_->calls() - calls;
    } catch (const solver::EncodingInterrupted&) {
        prover_.reset();
        answer_ = Answer::unknown;
    }
    return answer_;
}

void SolverShare::strike(encoder::GoalId goal) {
    struck_.push_back(goal);
}

void SolverShare::report(ExplorationStats& stats) {
    const ExplorationStats latest = std::exchange(unreported_, {});
    stats.solver_calls += latest.solver_calls;
    stats.encoding_seconds += latest.encoding_seconds;
    stats.solving_seconds += latest.solving_seconds;
    if (prover_) {
        stats.variables = prover_->variables();
        stats.clauses = prover_->clauses();
    }
}

/// Some for each step, and some for each pair of a write and another thread's access to its cell.
std::uint64_t encoding_cost(const encoder::Problem& problem) {
    // A table is a circuit for each step that reads it, and no work at all for the search.
    for (encoder::TermId term = 1; term < problem.terms.size(); ++term) {
        if (problem.terms[term].op == runtime::Operator::lookup) {
            return ~std::uint64_t{0} >> 2;
        }
    }
    struct Uses {
        std::uint64_t reads = 0;
        std::uint64_t writes = 0;
    };
    std::vector<Uses> earlier(problem.cells.size());
    std::uint64_t pairs = 0;
    for (const std::vector<encoder::Step>& steps : problem.threads) {
        for (const encoder::Step& step : steps) {
            for (const encoder::Read& read : step.reads) {
                pairs += earlier[read.cell].writes;
            }
            for (const encoder::Write& write : step.writes) {
                pairs += earlier[write.cell].reads + earlier[write.cell].writes;
            }
        }
        for (const encoder::Step& step : steps) {
            for (const encoder::Read& read : step.reads) {
                ++earlier[read.cell].reads;
            }
            for (const encoder::Write& write : step.writes) {
                ++earlier[write.cell].writes;
            }
        }
    }
    return 10 * problem.step_count() + 10 * pairs;
}

}  // namespace plait::drivers
