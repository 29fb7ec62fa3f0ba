#include "encoder/search/search_prover.hpp"

#include <stdexcept>

#include "encoder/search/retrace.hpp"

namespace plait::encoder {

struct SearchProver::Progress {
    Progress(const Problem& problem, const Reductions& reductions) : search(problem, reductions) {}

    search::Search search;
    bool has_sighted = false;
    /// The way to the latest sighting, and the threads that have yet to take its last part.
    search::Itinerary itinerary;
    std::vector<ThreadId> stand_ins;
};

SearchProver::SearchProver(const Problem& problem, const Reductions& reductions,
                           std::function<bool()> interrupted)
    : problem_(problem),
      reductions_(reductions),
      interrupted_(std::move(interrupted)),
      struck_(problem.goals.size()) {}

SearchProver::~SearchProver() = default;

Finding SearchProver::find(std::uint64_t budget, Witness& witness) {
    Finding finding = Finding::unknown;
    try {
        if (!has_given_up_) {
            if (!progress_) {
                progress_ = std::make_unique<Progress>(problem_, reductions_);
            }
            finding = resume(budget, witness);
        }
    } catch (const search::TooLarge&) {
        has_given_up_ = true;
    }
    if (progress_) {
        states_ = progress_->search.states();
        work_ = progress_->search.work();
    }
    if (has_given_up_) {
        progress_.reset();
    }
    return finding;
}

Finding SearchProver::resume(std::uint64_t budget, Witness& witness) {
    constexpr std::uint64_t work_between_polls = 1000;
    search::Search& search = progress_->search;
    const std::uint64_t start = search.work();
    for (std::uint64_t polled = start;;) {
        while (!progress_->stand_ins.empty() || !search.sightings().empty()) {
            if (report(witness)) {
                return Finding::witness;
            }
        }
        const std::uint64_t work = search.work();
        if (work - start >= budget) {
            return Finding::unknown;
        }
        if (work - polled >= work_between_polls) {
            polled = work;
            if (interrupted_ && interrupted_()) {
                return Finding::unknown;
            }
        }
        if (!search.advance()) {
            has_given_up_ = progress_->has_sighted;
            return has_given_up_ ? Finding::unknown : Finding::nothing;
        }
    }
}

/// Deals with one sighting, for one thread. False if that gives no new goal.
bool SearchProver::report(Witness& witness) {
    auto& [search, has_sighted, itinerary, stand_ins] = *progress_;
    const auto is_open = [&](ThreadId thread, StepId step) {
        return !struck_[problem_[{thread, step}].target];
    };
    std::optional<Witness> found;
    if (!stand_ins.empty()) {
        // The threads of a role are alike once they run, but one may be created too late for this.
        const ThreadId stand_in = stand_ins.back();
        stand_ins.pop_back();
        if (const StepRef end = itinerary.ends[0]; is_open(stand_in, end.step)) {
            found = search::replay(problem_, itinerary.swapped(end.thread, stand_in).legs);
        }
    } else {
        has_sighted = true;
        const search::Sighting sighting = search.sightings().front();
        search.sightings().pop_front();
        if (sighting.goal == none) {
            const search::Program& program = search.program();
            stand_ins = program.roles[search.locals()[sighting.link.local].role].members;
            std::erase_if(stand_ins, [&](ThreadId each) { return !is_open(each, sighting.step); });
        }
        if (sighting.goal == none ? stand_ins.empty() : struck_[sighting.goal]) {
            return false;
        }
        itinerary = retrace(search, sighting);
        found = search::replay(problem_, itinerary.legs);
        if (!found || (found->goals.empty() && sighting.goal == none)) {
            throw std::logic_error("the search found an execution that the problem does not have");
        }
        if (found->goals.empty()) {
            found->goals.push_back(sighting.goal);
            for (const StepRef racer : itinerary.ends) {
                found->moves.push_back({racer});
            }
        }
    }
    if (!found || found->goals.empty() || struck_[found->goals[0]]) {
        return false;
    }
    witness = std::move(*found);
    strike(witness.goals[0]);
    return true;
}

}  // namespace plait::encoder
