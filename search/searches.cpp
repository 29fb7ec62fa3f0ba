#include "search/searches.hpp"

#include <algorithm>
#include <future>
#include <limits>

#include "search/look_ahead.hpp"
#include "search/team/team.hpp"

namespace plait::search {

Searches::Searches(const Problem& problem, const Reductions& reductions, const Resources& resources,
                   const std::function<bool()>& interrupted, std::optional<Method> preferred)
    : interrupted_(interrupted),
      preferred_(preferred),
      resources_(resources),
      trial_work_(20'000 + 2 * problem.step_count()),
      latest_(
          &entrants_.emplace_back(problem, reductions, resources, interrupted, Method::layers)) {
    if (reductions.state_sets && !problem.is_weak()) {
        entrants_.emplace_back(
            problem, reductions, resources, [this] { return must_stop_sets(); }, Method::sets);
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
        deepest = std::max(deepest, entrant.depth());
    }
    return deepest;
}

std::uint64_t Searches::states() const {
    std::uint64_t states = 0;
    for (const Entrant& entrant : entrants_) {
        states += entrant.counted_states;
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
    if (now < depth() / 2 && !prover.is_settling_doubts()) {
        costs.clear();
    }
    // What has brought it no further counts as if it had just been enough for the next step.
    costs[std::max(now, depth())] = passes * prover.work();
}

/// Sets can get deep long before they are done, and then their depth is no reason to prefer them.
bool Searches::Entrant::is_stalling() const {
    constexpr double small_step = 0.1;
    return method == Method::sets && depth() > 0.5 &&
           4 * costs.lower_bound(depth() - small_step)->second < costs.rbegin()->second;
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
        share = std::min(share, std::max(ratio * ratio, rival.is_stalling() ? 0.5 : 0));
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
        // One that has grown so large may never end.
        constexpr std::size_t most_preferred_bytes = std::size_t{400} << 20;
        return entrant.method == preferred_ && entrant.prover.bytes() < most_preferred_bytes
                   ? static_cast<double>(work) / preference
                   : static_cast<double>(work + trial_work_);
    }
    if (work < trial_work_) {
        return 0;
    }
    // A team waits while the leader searches sets, so their work costs the time of all. Where they
    // are the best it costs half, which still leaves the others their work with one process.
    const double share = share_of(entrant);
    const double cores = resources_.team != nullptr && entrant.method == Method::sets
                             ? resources_.team->size() * resources_.jobs / (share < 1 ? 1.0 : 2.0)
                             : 1;
    return static_cast<double>(work) * cores / share;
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
    if (bytes > resources_.bytes && holders.size() > 1 && !keeps_to_latest_) {
        Entrant* slowest =
            std::ranges::min(holders, {}, [](const Entrant* each) { return each->prover.work(); });
        slowest->prover.drop_search();
        slowest->costs.clear();
        slowest->is_set_aside = true;
    }
}

Searches::Entrant* Searches::whose_turn(const Entrant* busy) {
    if (keeps_to_latest_) {
        return busy == nullptr ? latest_ : nullptr;
    }
    Entrant* chosen = nullptr;
    double least_lead = 0;
    for (Entrant& entrant : entrants_) {
        // A loop that counts without end never makes the search in sets stop.
        const bool is_hopeless = entrant.method == Method::sets && deep_loop() != 0 &&
                                 !entrants_.front().prover.has_given_up();
        if (entrant.prover.has_given_up() || is_hopeless || &entrant == busy ||
            (busy != nullptr && entrant.is_set_aside)) {
            continue;
        }
        const double lead = lead_of(entrant);
        if (chosen == nullptr || lead < least_lead) {
            chosen = &entrant;
            least_lead = lead;
        }
    }
    return chosen;
}

bool Searches::must_stop_sets() const {
    return std::this_thread::get_id() == owner_ ? interrupted_ && interrupted_()
                                                : is_pair_over_.load();
}

Answer Searches::take_turn(Entrant& entrant, std::uint64_t budget, bool has_all_cores,
                           Witness& witness) {
    entrant.prover.use_all_cores(has_all_cores);
    const Answer answer = entrant.prover.find(budget, witness);
    entrant.counted_states = entrant.prover.states();
    if (answer == Answer::unknown) {
        entrant.note_progress();
    }
    return answer;
}

/// Sets take one core, so another method has the rest for as long as their turn lasts.
Answer Searches::take_turns_at_once(Entrant& sets, Entrant& other, std::uint64_t budget,
                                    Witness& witness) {
    constexpr std::uint64_t glance = 300;
    Witness of_sets;
    is_pair_over_ = false;
    std::future<Answer> aside =
        std::async(std::launch::async, [&] { return sets.prover.find(budget, of_sets); });
    Answer answer = Answer::unknown;
    while (answer == Answer::unknown && !other.prover.has_given_up() &&
           aside.wait_for(std::chrono::seconds(0)) != std::future_status::ready &&
           other.prover.bytes() < resources_.bytes / 2 && !(interrupted_ && interrupted_())) {
        answer = take_turn(other, glance, resources_.jobs > 2, witness);
    }
    is_pair_over_ = answer != Answer::unknown;
    const Answer answer_of_sets = aside.get();
    sets.counted_states = sets.prover.states();
    if (answer_of_sets == Answer::witness || answer == Answer::unknown) {
        witness = std::move(of_sets);
        sets.note_progress();
        return answer_of_sets;
    }
    latest_ = &other;
    return answer;
}

Answer Searches::find(std::uint64_t budget, Witness& witness) {
    constexpr std::uint64_t slice = 4'000;
    for (const std::uint64_t end = work() + budget; work() < end && !has_given_up();) {
        latest_ = whose_turn();
        Entrant* const companion =
            latest_->method == Method::sets && has_all_cores_ && resources_.jobs > 1
                ? whose_turn(latest_)
                : nullptr;
        const Answer answer =
            companion != nullptr
                ? take_turns_at_once(*latest_, *companion, 4 * slice, witness)
                : take_turn(*latest_, std::min(slice, end - work()), has_all_cores_, witness);
        if (answer != Answer::unknown) {
            keeps_to_latest_ |= answer == Answer::witness;
            return answer;
        }
        make_room();
        if (interrupted_ && interrupted_()) {
            break;
        }
    }
    return Answer::unknown;
}

}  // namespace plait::search
