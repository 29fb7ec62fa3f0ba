#include "drivers/portfolio.hpp"

#include "drivers/stopwatch.hpp"

namespace plait::drivers {

using encoder::Finding;

Portfolio::Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
                     ExplorationStats& stats)
    : problem_(problem), options_(options), stats_(stats) {
    const Stopwatch stopwatch(stats.encoding_seconds);
    sat_ = std::make_unique<encoder::SatProver>(problem_, options.reductions, options.interrupted);
}

Finding Portfolio::solve(std::uint64_t budget, encoder::Witness& witness) {
    const Stopwatch stopwatch(stats_.solving_seconds);
    const std::uint64_t calls = sat_->calls();
    const Finding finding = sat_->find(budget, witness);
    stats_.solver_calls += sat_->calls() - calls;
    stats_.variables = sat_->variables();
    stats_.clauses = sat_->clauses();
    if (finding == Finding::unknown && options_.interrupted && options_.interrupted()) {
        throw Interrupted{};
    }
    return finding;
}

Finding Portfolio::decide(encoder::Witness& witness) {
    Finding finding = Finding::unknown;
    while (finding == Finding::unknown) {
        finding = solve(~std::uint64_t{0} >> 1, witness);
    }
    return finding;
}

bool Portfolio::harvest(encoder::Witness& witness) {
    return solve(10'000 + 2 * sat_->clauses(), witness) == Finding::witness;
}

void Portfolio::strike(encoder::GoalId goal) {
    sat_->strike(goal);
}

}  // namespace plait::drivers
