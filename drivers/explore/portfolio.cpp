#include "drivers/explore/portfolio.hpp"

#include <algorithm>

#include "drivers/explore/errands.hpp"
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

std::size_t share_count(const encoder::Problem& problem, const ExplorationOptions& options) {
    const std::size_t jobs = options.jobs - (options.engine == Engine::automatic ? 1 : 0);
    return options.on_closing_formula
               ? 1
               : std::max<std::size_t>(1, std::min(jobs, open_goals(problem).size()));
}

/// A fault may strike in the middle of an errand, and a caller may carry on after it.
template <class Work>
Answer keeping_in_step(search::Team* team, Work work) {
    try {
        return work();
    } catch (const std::exception& fault) {
        if (team != nullptr) {
            team->break_down(fault.what());
        }
        throw;
    }
}

}  // namespace

Portfolio::Portfolio(const encoder::Problem& problem, const ExplorationOptions& options,
                     ExplorationStats& stats)
    : problem_(problem),
      options_(options),
      stats_(stats),
      earlier_states_(stats.states),
      budget_(first_budget),
      encoding_cost_(uses_solver(options.engine) && !problem.has_cycles ? encoding_cost(problem)
                                                                        : no_limit) {
    if (options.team != nullptr) {
        share_problem(problem, options);
    }
    if (options.engine != Engine::sat) {
        encoder::Reductions reductions = options.reductions;
        reductions.walks = options.warmup;
        search_ = std::make_unique<search::Searches>(
            problem, reductions,
            search::Resources{options.jobs, options.search_bytes, options.team},
            [this] {
                note_progress();
                return must_stop();
            },
            preferred_method(options.engine));
        ++stats.searches;
    }
    if (!uses_solver(options.engine) || problem.has_cycles) {
        return;
    }
    if (options.team != nullptr && !options.on_closing_formula) {
        team_solver_.emplace(problem, options, [this] { return must_stop(); });
    } else {
        deal_goals();
    }
}

void Portfolio::deal_goals() {
    const std::size_t count = share_count(problem_, options_);
    shares_.clear();
    for (std::size_t index = 0; index < count; ++index) {
        shares_.emplace_back(problem_, options_, index, count, [this] { return must_stop(); });
    }
}

void Portfolio::widen() {
    if (team_solver_) {
        team_solver_->widen();
    } else if (!shares_.empty()) {
        deal_goals();
    }
}

void Portfolio::note_progress() {
    stats_.states = earlier_states_ + search_->states();
    stats_.depth = search_->noted_depth();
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
    const Answer answer =
        keeping_in_step(options_.team, [&] { return search_->find(budget, witness); });
    note_progress();
    has_solver_answered_ = false;
    return answer;
}

Answer Portfolio::solve(std::uint64_t budget, encoder::Witness& witness) {
    has_solver_answered_ = true;
    if (team_solver_) {
        return keeping_in_step(options_.team,
                               [&] { return team_solver_->find(budget, witness, stats_); });
    }
    SolverShare& share = shares_[latest_share_];
    const Answer answer = share.find(budget);
    share.report(stats_);
    witness = std::move(share.witness());
    return answer;
}

Answer Portfolio::work_until_answered(encoder::Witness& witness) {
    for (;; budget_ = std::min(2 * budget_, no_limit)) {
        check_interrupt();
        if (!can_search() && !can_solve()) {
            throw SearchGaveUp{};
        }
        const Answer answer = solver_waits() ? search(search_budget(), witness)
                              : options_.jobs > 1 && options_.team == nullptr ? race(witness)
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
    return !can_solve() ||
           (can_search() && (encoding_cost_ > budget_ ||
                             (search_->swaps_ids() && stats_.states < symmetric_states)));
}

/// A team's search gets as much time as that of one process, and so more work. Until it is well on
/// its way it gets half of that, since ranks do little to speed up the solver's proof.
std::uint64_t Portfolio::search_budget() const {
    constexpr double well_on_its_way = 0.35;
    const std::uint64_t cores =
        options_.team == nullptr
            ? 1
            : options_.team->size() * options_.jobs / (search_->depth() > well_on_its_way ? 1 : 2);
    return std::min(budget_, no_limit / cores) * cores;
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
    const Answer answer = can_search() ? search(search_budget(), witness) : Answer::unknown;
    return answer != Answer::unknown ? answer : solve(solver_budget(), witness);
}

/// The search takes one core while the shares use their budgets, and then all. With one job the
/// solver's turn follows the search's, so here it gets the budget of the round before, and loses
/// what is left of that if the search gets on so well that it would have had less.
Answer Portfolio::race(encoder::Witness& witness) {
    constexpr std::uint64_t slice = 2'000;
    const std::uint64_t start = search_ ? search_->work() : 0;
    const auto searched = [&] { return search_->work() - start; };
    Answer answer = Answer::unknown;
    {
        Race helpers(race_is_over_, shares_.size());
        const std::uint64_t first_grant = solver_budget();
        for (SolverShare& share : shares_) {
            helpers.start([&share, first_grant] { return share.find(first_grant / 2); });
        }
        while (answer == Answer::unknown && !must_stop() && helpers.is_running() &&
               (solver_budget() >= first_grant || searched() < solver_budget() / 2)) {
            if (can_search()) {
                search_->use_all_cores(false);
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
    answer = answer != Answer::unknown ? answer : outcome_of_shares(witness);
    return answer == Answer::unknown && can_search() && searched() < budget_
               ? search(budget_ - searched(), witness)
               : answer;
}

Answer Portfolio::outcome_of_shares(encoder::Witness& witness) {
    has_solver_answered_ = true;
    const auto found = std::ranges::find(shares_, Answer::witness, &SolverShare::answer);
    if (found != shares_.end()) {
        latest_share_ = static_cast<std::size_t>(found - shares_.begin());
        witness = std::move(found->witness());
        return Answer::witness;
    }
    if (std::ranges::find(shares_, Answer::unknown, &SolverShare::answer) != shares_.end()) {
        return Answer::unknown;
    }
    return Answer::nothing;
}

Answer Portfolio::decide(encoder::Witness& witness) {
    const Answer answer = work_until_answered(witness);
    if (answer == Answer::witness) {
        for (const encoder::GoalId goal : witness.goals) {
            strike(goal);
        }
    } else if (has_solver_answered_ && options_.on_closing_formula) {
        options_.on_closing_formula(shares_.front().dimacs());
    }
    return answer;
}

bool Portfolio::harvest(encoder::Witness& witness) {
    const auto clauses = [this] {
        return team_solver_ ? team_solver_->clauses() : shares_[latest_share_].clauses();
    };
    const Answer answer =
        has_solver_answered_
            ? solve(10'000 + 2 * clauses(), witness)
            : search(10'000 + 10 * problem_.step_count() + search_->work(), witness);
    check_interrupt();
    return answer == Answer::witness;
}

void Portfolio::strike(encoder::GoalId goal) {
    if (search_) {
        search_->strike(goal);
    }
    if (team_solver_) {
        team_solver_->strike(goal);
    }
    for (SolverShare& share : shares_) {
        share.strike(goal);
    }
}

}  // namespace plait::drivers
