#include "drivers/portfolio.hpp"

#include <algorithm>

#include "drivers/stopwatch.hpp"
#include "solver/sat.hpp"

namespace plait::drivers {

namespace {

using encoder::Finding;

constexpr std::uint64_t first_budget = 20'000;
constexpr std::uint64_t no_limit = ~std::uint64_t{0} >> 2;

std::uint64_t step_count(const encoder::Problem& problem) {
    std::uint64_t count = 0;
    for (const std::vector<encoder::Step>& steps : problem.threads) {
        count += steps.size();
    }
    return count;
}

/// Roughly the work of building the formula: some for each step, and some for each pair of a write
/// and another thread's access to its cell.
std::uint64_t encoding_cost(const encoder::Problem& problem) {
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
    return 10 * step_count(problem) + 10 * pairs;
}

}  // namespace

Portfolio::Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
                     ExplorationStats& stats)
    : problem_(problem), options_(options), stats_(stats) {
    if (options.engine != Engine::sat) {
        search_ = std::make_unique<encoder::SearchProver>(problem, options.reductions,
                                                          options.interrupted);
        ++stats.searches;
    }
}

Finding Portfolio::unless_interrupted(Finding finding) const {
    if (finding == Finding::unknown && options_.interrupted && options_.interrupted()) {
        throw Interrupted{};
    }
    return finding;
}

Finding Portfolio::search(std::uint64_t budget, encoder::Witness& witness) {
    const Stopwatch stopwatch(stats_.searching_seconds);
    const std::uint64_t states = search_->states();
    const Finding finding = search_->find(budget, witness);
    stats_.states += search_->states() - states;
    return unless_interrupted(finding);
}

Finding Portfolio::solve(std::uint64_t budget, encoder::Witness& witness) try {
    if (!sat_) {
        const Stopwatch stopwatch(stats_.encoding_seconds);
        sat_ = std::make_unique<encoder::SatProver>(problem_, options_.reductions,
                                                    options_.interrupted,
                                                    options_.on_closing_formula != nullptr);
        for (const encoder::GoalId goal : struck_) {
            sat_->strike(goal);
        }
    }
    const Stopwatch stopwatch(stats_.solving_seconds);
    const std::uint64_t calls = sat_->calls();
    const Finding finding = sat_->find(budget, witness);
    stats_.solver_calls += sat_->calls() - calls;
    stats_.variables = sat_->variables();
    stats_.clauses = sat_->clauses();
    return unless_interrupted(finding);
} catch (const solver::EncodingInterrupted&) {
    throw Interrupted{};
}

Finding Portfolio::decide(encoder::Witness& witness) {
    const bool may_solve = options_.engine != Engine::search;
    const std::uint64_t cost = may_solve ? encoding_cost(problem_) : no_limit;
    Finding finding = Finding::unknown;
    for (std::uint64_t budget = first_budget; finding == Finding::unknown;
         budget = std::min(2 * budget, no_limit)) {
        search_leads_ = can_search();
        if (search_leads_) {
            finding = search(budget, witness);
        } else if (!may_solve) {
            throw SearchGaveUp{};
        }
        if (finding == Finding::unknown && may_solve && (!can_search() || cost <= budget)) {
            search_leads_ = false;
            finding = solve(can_search() ? budget : no_limit, witness);
        }
    }
    if (finding == Finding::witness) {
        for (const encoder::GoalId goal : witness.goals) {
            strike(goal);
        }
    } else if (!search_leads_ && options_.on_closing_formula) {
        options_.on_closing_formula(sat_->dimacs());
    }
    return finding;
}

bool Portfolio::harvest(encoder::Witness& witness) {
    const Finding finding =
        search_leads_ ? search(10'000 + 10 * step_count(problem_) + search_->work(), witness)
                      : solve(10'000 + 2 * sat_->clauses(), witness);
    return finding == Finding::witness;
}

void Portfolio::strike(encoder::GoalId goal) try {
    struck_.push_back(goal);
    if (search_) {
        search_->strike(goal);
    }
    if (sat_) {
        sat_->strike(goal);
    }
} catch (const solver::EncodingInterrupted&) {
    throw Interrupted{};
}

}  // namespace plait::drivers
