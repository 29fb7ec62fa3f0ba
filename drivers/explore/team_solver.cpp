#include "drivers/explore/team_solver.hpp"

#include "drivers/explore/problem_parcel.hpp"
#include "encoder/problem/build.hpp"

namespace plait::drivers {

using encoder::Answer;
using search::Errand;
using search::Parcel;
using search::ParcelReader;

TeamSolver::TeamSolver(const encoder::Problem& problem, const ExplorationOptions& options,
                       std::function<bool()> interrupted)
    : problem_(problem),
      options_(options),
      interrupted_(std::move(interrupted)),
      team_(*options.team) {}

void TeamSolver::widen() {
    forget_formula();
    witnesses_.clear();
    has_new_values_ = true;
}

void TeamSolver::serve(ParcelReader details) {
    details.get_all(struck_);
    solve_together(details.get<std::uint64_t>());
}

std::vector<Parcel> TeamSolver::solve_together(std::uint64_t budget) {
    const std::size_t goals = share_ ? 0 : open_goals(problem_).size();
    if (team_.self() < goals) {
        share_.emplace(problem_, options_, team_.self(), std::min<std::size_t>(team_.size(), goals),
                       interrupted_);
    }
    Answer answer = Answer::nothing;
    if (share_) {
        for (const encoder::GoalId goal : struck_) {
            share_->strike(goal);
        }
        answer = share_->answer() == Answer::nothing ? Answer::nothing : share_->find(budget);
    }
    struck_.clear();
    std::vector<Parcel> parcels(team_.size());
    search::put(parcels[search::leader], answer);
    if (answer == Answer::witness) {
        put_witness(parcels[search::leader], share_->witness());
    }
    team_.exchange(parcels);
    return parcels;
}

/// The budget is spent in slices, so that one's witness need not wait long for the others.
Answer TeamSolver::find(std::uint64_t budget, encoder::Witness& witness, ExplorationStats& stats) {
    constexpr std::uint64_t least_slice = 5'000;
    if (std::exchange(has_new_values_, false)) {
        Parcel graph;
        put_graph(graph, *problem_.graph);
        team_.announce(Errand::take_graph, std::move(graph));
    }
    for (std::uint64_t spent = 0; witnesses_.empty();) {
        if (spent >= budget || interrupted_()) {
            return Answer::unknown;
        }
        const std::uint64_t slice = std::min(std::max(least_slice, spent / 2), budget - spent);
        spent += slice;
        Parcel details;
        search::put_all(details, struck_);
        search::put(details, slice);
        team_.announce(Errand::solve, std::move(details));
        bool is_proved = true;
        for (const Parcel& parcel : solve_together(slice)) {
            ParcelReader reader(parcel);
            const auto answer = reader.get<Answer>();
            is_proved &= answer == Answer::nothing;
            if (answer == Answer::witness) {
                witnesses_.push_back(get_witness(reader));
            }
        }
        if (share_) {
            share_->report(stats);
        }
        if (is_proved) {
            return Answer::nothing;
        }
    }
    witness = std::move(witnesses_.front());
    witnesses_.pop_front();
    return Answer::witness;
}

}  // namespace plait::drivers
