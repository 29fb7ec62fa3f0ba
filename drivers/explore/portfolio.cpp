#include "drivers/explore/portfolio.hpp"

#include <algorithm>

#include "drivers/explore/race.hpp"
#include "drivers/system/scoped_timer.hpp"
#include "encoder/problem/build.hpp"

namespace plait::drivers {

namespace {

using encoder::Answer;

constexpr std::uint64_t first_budget = 20'000;
constexpr std::uint64_t no_limit = ~std::uint64_t{0} >> 2;

std::optional<search::Method> preferred_method(Engine engine) {
    switch (engine) {
        case Engine::layers: return search::Method::layers;
        case Engine::look_ahead: return search::Method::looking_ahead;
        case Engine::sets: return search::Method::sets;
        default: return std::nullopt;
    }
}

std::size_t share_count(const encoder::Problem& problem, const ExplorationOptions& options,
                        std::size_t goals) {
    if (!uses_solver(options.engine) || problem.has_cycles) {
        return 0;
    }
    const std::size_t jobs = options.jobs - (options.engine == Engine::automatic ? 1 : 0);
    return options.on_closing_formula ? 1 : std::max<std::size_t>(1, std::min(jobs, goals));
}

}  // namespace

Portfolio::Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
                     ExplorationStats& stats)
    : problem_(problem),
      options_(options),
      stats_(stats),
      budget_(first_budget),
      encoding_cost_(uses_solver(options.engine) && !problem.has_cycles ? encoding_cost(problem)
                                                                        : no_limit) {
    if (options.engine != Engine::sat) {
        encoder::Reductions reductions = options.reductions;
        reductions.walks = options.warmup;
        search_ = std::make_unique<search::Searches>(
            problem, reductions, options.jobs, [this] { return must_stop(); },
            preferred_method(options.engine));
        ++stats.searches;
    }
    widen();
}

void Portfolio::widen() {
    const std::vector<encoder::GoalId> goals = open_goals(problem_);
    const std::size_t count = share_count(problem_, options_, goals.size());
    shares_.clear();
    // Neighbouring goals have much of their proofs in common.
    for (std::size_t index = 0; index < count; ++index) {
        std::vector<encoder::GoalId> others = goals;
        const auto boundary = [&](std::size_t share) {
            return others.begin() + static_cast<std::ptrdiff_t>(share * goals.size() / count);
        };
        others.erase(boundary(index), boundary(index + 1));
        shares_.emplace_back(problem_, options_, std::move(others), [this] { return must_stop(); });
    }
}

bool Portfolio::must_stop() const {
    return race_is_over_ ||
           (std::this_thread::get_id() == owner_ && options_.interrupted && options_.interrupted());
}

void Portfolio::check_interrupt() const {
    if (options_.interrupted && options_.interrupted()) {
        throw Interrupted{};
    }
}

Answer Portfolio::search(std::uint64_t budget, encoder::Witness& witness) {
    const ScopedTimer timer(stats_.searching_seconds);
    const std::uint64_t states = search_->states();
    const Answer answer = search_->find(budget, witness);
    stats_.states += search_->states() - states;
    leader_ = nullptr;
    return answer;
}

Answer Portfolio::solve(SolverShare& share, std::uint64_t budget, encoder::Witness& witness) {
    const Answer answer = share.find(budget);
    share.report(stats_);
    witness = std::move(share.witness());
    leader_ = &share;
    return answer;
}

Answer Portfolio::work_until_answered(encoder::Witness& witness) {
    for (;; budget_ = std::min(2 * budget_, no_limit)) {
        check_interrupt();
        if (!can_search() && shares_.empty()) {
            throw SearchGaveUp{};
        }
        const Answer answer = solver_waits()      ? search(budget_, witness)
                              : options_.jobs > 1 ? race(witness)
                                                  : alternate(witness);
        if (answer != Answer::unknown) {
            return answer;
        }
    }
}

/// A formula can take much memory, so it waits until the search has had as much work as it costs.
/// And the solver's witnesses grow the graph for one thread at a time, which spoils a symmetry.
bool Portfolio::solver_waits() const {
    constexpr std::uint64_t symmetric_states = 500'000;
    return shares_.empty() ||
           (can_search() && (encoding_cost_ > budget_ ||
                             (search_->swaps_ids() && stats_.states < symmetric_states)));
}

/// Where states multiply beyond hope, the search stays in its first layers.
std::uint64_t Portfolio::solver_budget() const {
    constexpr double first_layers = 0.1;
    if (!can_search()) {
        return no_limit;
    }
    // Early stores take a thread far before the search has done much.
    if (problem_.is_weak()) {
        return budget_;
    }
    const double depth = search_->depth();
    return depth > 0.5 ? budget_ / 4 : depth < first_layers ? 3 * budget_ : budget_;
}

Answer Portfolio::alternate(encoder::Witness& witness) {
    const Answer answer = can_search() ? search(budget_, witness) : Answer::unknown;
    return answer != Answer::unknown ? answer : solve(shares_.front(), solver_budget(), witness);
}

/// The search takes one core while the shares use their budgets, and then all.
Answer Portfolio::race(encoder::Witness& witness) {
    constexpr std::uint64_t slice = 2'000;
    Answer answer = Answer::unknown;
    {
        Race helpers(race_is_over_, shares_.size());
        for (SolverShare& share : shares_) {
            helpers.start([&share, budget = solver_budget()] { return share.find(budget); });
        }
        const std::uint64_t end = search_ ? search_->work() + budget_ : 0;
        while (answer == Answer::unknown && !must_stop() &&
               (helpers.is_running() || (can_search() && search_->work() < end))) {
            if (can_search()) {
                search_->use_all_cores(!helpers.is_running());
                answer = search(slice, witness);
                search_->use_all_cores(true);
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        }
        helpers.finish();
    }
    for (SolverShare& share : shares_) {
        share.report(stats_);
    }
    return answer != Answer::unknown ? answer : outcome_of_shares(witness);
}

Answer Portfolio::outcome_of_shares(encoder::Witness& witness) {
    const auto found = std::ranges::find(shares_, Answer::witness, &SolverShare::answer);
    if (found != shares_.end()) {
        leader_ = &*found;
        witness = std::move(found->witness());
        return Answer::witness;
    }
    if (std::ranges::find(shares_, Answer::unknown, &SolverShare::answer) != shares_.end()) {
        return Answer::unknown;
    }
    leader_ = &shares_.front();
    return Answer::nothing;
}

Answer Portfolio::decide(encoder::Witness& witness) {
    const Answer answer = work_until_answered(witness);
    if (answer == Answer::witness) {
        for (const encoder::GoalId goal : witness.goals) {
            strike(goal);
        }
    } else if (leader_ != nullptr && options_.on_closing_formula) {
        options_.on_closing_formula(leader_->dimacs());
    }
    return answer;
}

bool Portfolio::harvest(encoder::Witness& witness) {
    const Answer answer =
        leader_ != nullptr ? solve(*leader_, 10'000 + 2 * leader_->clauses(), witness)
                           : search(10'000 + 10 * problem_.step_count() + search_->work(), witness);
    check_interrupt();
    return answer == Answer::witness;
}

void Portfolio::strike(encoder::GoalId goal) {
    if (search_) {
        search_->strike(goal);
    }
    for (SolverShare& share : shares_) {
        share.strike(goal);
    }
}

}  // namespace plait::drivers
