#include "drivers/explore/errands.hpp"

#include <memory>

#include "drivers/explore/problem_parcel.hpp"
#include "drivers/explore/team_solver.hpp"
#include "search/team/shared_search.hpp"

namespace plait::drivers {
namespace {

using search::Errand;
using search::Parcel;
using search::ParcelReader;

ExplorationOptions options_of_helper(const encoder::Reductions& reductions, search::Team& team) {
    ExplorationOptions options;
    options.reductions = reductions;
    options.team = &team;
    return options;
}

/// A helper's copy of the leader's problem, and its part in proving it.
struct Assignment {
    Assignment(ParcelReader details, search::Team& team, const std::function<bool()>& interrupted)
        : options(options_of_helper(details.get<encoder::Reductions>(), team)),
          graph(get_graph(details)),
          problem(get_problem(details, graph, options.reductions)),
          searches(problem, team),
          solver(problem, options, interrupted) {}

    ExplorationOptions options;
    runtime::EventGraph graph;
    encoder::Problem problem;
    search::HelperSearches searches;
    TeamSolver solver;
};

void answer_roll(search::Team& team) {
    std::vector<Parcel> parcels(team.size());
    team.exchange(parcels);
}

}  // namespace

void share_problem(const encoder::Problem& problem, const ExplorationOptions& options) {
    Parcel details;
    search::put(details, options.reductions);
    put_graph(details, *problem.graph);
    put_problem(details, problem);
    options.team->announce(Errand::take_problem, std::move(details));
}

void call_roll(search::Team& team) {
    team.announce(Errand::answer_roll);
    answer_roll(team);
}

void run_errands(search::Team& team, const std::function<bool()>& interrupted) {
    std::unique_ptr<Assignment> assignment;
    for (Parcel parcel;;) {
        const Errand errand = team.await_errand(parcel);
        ParcelReader details(parcel);
        if (assignment) {
            assignment->searches.drop_closed();
        }
        switch (errand) {
            case Errand::take_problem:
                assignment.reset();
                assignment = std::make_unique<Assignment>(details, team, interrupted);
                parcel = Parcel();
                break;
            case Errand::take_graph:
                assignment->solver.forget_formula();
                assignment->graph = get_graph(details);
                break;
            case Errand::solve: assignment->solver.serve(details); break;
            case Errand::open_search: assignment->searches.open(details); break;
            case Errand::run_round: assignment->searches.run_round(details); break;
            case Errand::trace_ways: assignment->searches.trace_ways(details); break;
            case Errand::answer_roll: answer_roll(team); break;
            case Errand::leave: return;
        }
    }
}

}  // namespace plait::drivers
