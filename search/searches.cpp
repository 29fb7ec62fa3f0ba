#include "search/searches.hpp"

#include <algorithm>
#include <limits>

#include "search/look_ahead.hpp"

namespace plait::search {

Searches::Searches(const Problem& problem, const Reductions& reductions, const Resources& resources,
                   const std::function<bool()>& interrupted, std::optional<Method> preferred)
    : interrupted_(interrupted),
      preferred_(preferred),
      most_bytes_(resources.bytes),
      trial_work_(20'000 + 2 * problem.step_count()),
      latest_(
          &entrants_.emplace_back(problem, reductions, resources, interrupted, Method::layers)) {
    if (reductions.state_sets && !problem.is_weak()) {
        entrants_.emplace_back(problem, reductions, resources, interrupted, Method::sets);
    }
    if (reductions.independence && reductions.look_ahead && LookAhead::suits(problem)) {
        entrants_.emplace_back(problem, reductions, resources, interrupted, Method::looking_ahead);
    }
}

void Searches::strike(GoalId goal) {
    for (Entrant& entrant : entrants_) {
        entrant.prover.strike(goal);
    }
}

ContextId Searches::deep_loop() const {
    const ContextId latest = latest_->prover.deep_loop();
    return latest != 0 ? latest : entrants_.front().prover.deep_loop();
}

void Searches::use_all_cores(bool may) {
    for (Entrant& entrant : entrants_) {
        entrant.prover.use_all_cores(may);
    }
}

bool Searches::has_given_up() const {
    return keeps_to_latest_ ? latest_->prover.has_given_up()
                            : std::ranges::all_of(entrants_, [](const Entrant& entrant) {
                                  return entrant.prover.has_given_up();
                              });
}

double Searches::depth() const {
    double deepest = 0;
    for (const Entrant& entrant : entrants_) {
        deepest = std::max(deepest, entrant.prover.depth());
    }
    return deepest;
}

double Searches::noted_depth() const {
    double deepest = 0;
    for (const Entrant& entrant : entrants_) {
        deepest = std::max(deepest, entrant.prover.has_given_up() ? 0 : entrant.depth());
    }
    return deepest;
}

std::uint64_t Searches::states() const {
    std::uint64_t states = 0;
    for (const Entrant& entrant : entrants_) {
        states += entrant.prover.states();
    }
    return states;
}

std::uint64_t Searches::work() const {
    std::uint64_t work = 0;
    for (const Entrant& entrant : entrants_) {
        work += entrant.prover.work();
    }
    return work;
}

void Searches::Entrant::note_progress() {
    const double now = std::min(prover.depth(), 1.0);
    if (now < depth() / 2) {
        costs.clear();
    }
    // What has brought it no further counts as if it had just been enough for the next step.
    costs[std::max(now, depth())] = passes * prover.work();
}

/// Ranks are only a rough measure, so even the slowest gets a part.
double Searches::share_of(const Entrant& entrant) const {
    constexpr double least_share = 1.0 / 12;
    double share = 1;
    for (const Entrant& rival : entrants_) {
        if (rival.prover.has_given_up() || rival.costs.empty() || entrant.costs.empty()) {
            continue;
        }
        const double common = std::min(entrant.depth(), rival.depth());
        const double ratio = static_cast<double>(rival.costs.lower_bound(common)->second + 1) /
                             static_cast<double>(entrant.costs.lower_bound(common)->second + 1);
        share = std::min(share, ratio * ratio);
    }
    return std::max(share, least_share);
}

double Searches::lead_of(const Entrant& entrant) const {
    constexpr double preference = 32;
    if (entrant.is_set_aside) {
        // Of several, one that has begun again goes on.
        return std::numeric_limits<double>::max() / (entrant.prover.bytes() != 0 ? 2 : 1);
    }
    const std::uint64_t work = entrant.prover.work();
    if (preferred_) {
        return entrant.method == preferred_ ? static_cast<double>(work) / preference
                                            : static_cast<double>(work + trial_work_);
    }
    return work < trial_work_ ? 0 : static_cast<double>(work) / share_of(entrant);
}

void Searches::make_room() {
    std::size_t bytes = 0;
    std::vector<Entrant*> holders;
    for (Entrant& entrant : entrants_) {
        bytes += entrant.prover.bytes();
        if (entrant.prover.bytes() != 0) {
            holders.push_back(&entrant);
        }
    }
    if (bytes > most_bytes_ && holders.size() > 1 && !keeps_to_latest_) {
        Entrant* slowest =
            std::ranges::min(holders, {}, [](const Entrant* each) { return each->prover.work(); });
        slowest->prover.drop_search();
        slowest->costs.clear();
        slowest->is_set_aside = true;
    }
}

Searches::Entrant& Searches::whose_turn() {
    if (keeps_to_latest_) {
        return *latest_;
    }
    Entrant* chosen = nullptr;
    double least_lead = 0;
    for (Entrant& entrant : entrants_) {
        // A loop that counts without end never makes the search in sets stop.
        const bool is_hopeless = entrant.method == Method::sets && deep_loop() != 0 &&
                                 !entrants_.front().prover.has_given_up();
        if (entrant.prover.has_given_up() || is_hopeless) {
            continue;
        }
        const double lead = lead_of(entrant);
        if (chosen == nullptr || lead < least_lead) {
            chosen = &entrant;
            least_lead = lead;
        }
    }
    return *chosen;
}

Answer Searches::find(std::uint64_t budget, Witness& witness) {
    constexpr std::uint64_t slice = 4'000;
    for (const std::uint64_t end = work() + budget; work() < end && !has_given_up();) {
        latest_ = &whose_turn();
        const Answer answer = latest_->prover.find(std::min(slice, end - work()), witness);
        if (answer != Answer::unknown) {
            keeps_to_latest_ |= answer == Answer::witness;
            return answer;
        }
        latest_->note_progress();
        make_room();
        if (interrupted_ && interrupted_()) {
            break;
        }
    }
    return Answer::unknown;
}

}  // namespace plait::search
