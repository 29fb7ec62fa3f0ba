#include "search/search_prover.hpp"

#include <stdexcept>

#include "search/witness/unrolling.hpp"

namespace plait::search {

namespace {

void require_relaxed(const Program& program) {
    if (!program.is_relaxed) {
        throw std::logic_error("the search found an execution that the problem does not have");
    }
}

}  // namespace

struct SearchProver::Progress {
    /// A thread that may reach a goal of its own by way of the latest itinerary.
    struct Attempt {
        ThreadId thread;
        std::uint32_t final_laps;
    };

    Progress(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
             unsigned jobs)
        : search(problem, reductions, relaxation, jobs) {}

    Search search;
    /// The work after which a relaxed search is dropped, once it has come to a goal.
    std::optional<std::uint64_t> deadline;
    Sighting sighting;
    /// The roles that have yet to be taken to the sighting.
    std::vector<RoleId> finders;
    Itinerary itinerary;
    std::vector<Attempt> attempts;
    /// What of the search's figures has been counted, and the work of replays.
    std::uint64_t counted_states = 0;
    std::uint64_t counted_work = 0;
    std::uint64_t replay_work = 0;

    std::uint64_t work() const { return search.work() + replay_work; }
};

SearchProver::SearchProver(const Problem& problem, const Reductions& reductions, unsigned jobs,
                           std::function<bool()> interrupted)
    : problem_(problem),
      reductions_(reductions),
      jobs_(jobs),
      interrupted_(std::move(interrupted)),
      struck_(problem.goals.size()),
      swaps_ids_(reductions.symmetry),
      merges_clocks_(reductions.merged_clocks),
      may_leave_out_(problem.threads.size(),
                     reductions.lock_order && holds_mutexes_only_for_mutexes(problem)) {}

SearchProver::~SearchProver() = default;

Finding SearchProver::find(std::uint64_t budget, Witness& witness) {
    const std::uint64_t end = work_ + budget;
    while (!has_given_up_) {
        std::optional<Finding> finding;
        try {
            if (!progress_) {
                progress_ = std::make_unique<Progress>(
                    problem_, reductions_,
                    Relaxation{reductions_.rolling, swaps_ids_, merges_clocks_, may_leave_out_,
                               doubtful_marks_},
                    jobs_);
            }
            finding = resume(end - std::min(end, work_), witness);
        } catch (const TooLarge&) {
            finding.reset();
        }
        if (progress_) {
            const std::uint64_t states = progress_->search.states();
            states_ += states - std::exchange(progress_->counted_states, states);
            work_ += progress_->work() - std::exchange(progress_->counted_work, progress_->work());
        }
        if (!finding) {
            give_up_relaxation();
        } else if (*finding != Finding::nothing || !(take_back_missed_threads() || has_doubts())) {
            return *finding;
        }
        progress_.reset();
    }
    return Finding::unknown;
}

void SearchProver::give_up_relaxation() {
    if (progress_ && progress_->search.program().is_relaxed) {
        reductions_.rolling = swaps_ids_ = false;
        may_leave_out_.assign(may_leave_out_.size(), false);
    } else if (merges_clocks_ && (!progress_ || progress_->search.program().merges_clocks)) {
        merges_clocks_ = false;
    } else {
        has_given_up_ = true;
    }
    has_given_up_ |= has_reported_;
}

/// After a search that came to no goal: the next one selects the accesses that clocks left in
/// doubt.
bool SearchProver::has_doubts() {
    merges_clocks_ = false;
    doubtful_marks_ = progress_->search.doubtful_marks();
    return !doubtful_marks_.empty();
}

double SearchProver::depth() const {
    return progress_ ? progress_->search.depth() : 0;
}

bool SearchProver::swaps_ids() const {
    return progress_ && progress_->search.program().swaps_ids;
}

bool SearchProver::take_back_missed_threads() {
    Search& search = progress_->search;
    const std::vector<ThreadId> missed = search.lock_order().missed_threads(search.program());
    for (const ThreadId thread : missed) {
        may_leave_out_[thread] = false;
    }
    return !missed.empty();
}

/// Empty if this search can do no more.
std::optional<Finding> SearchProver::resume(std::uint64_t budget, Witness& witness) {
    constexpr std::uint64_t work_between_polls = 1000;
    Progress& progress = *progress_;
    Search& search = progress.search;
    const std::uint64_t start = progress.work();
    for (std::uint64_t polled = start;;) {
        const std::uint64_t work = progress.work();
        if (work - start >= budget) {
            return Finding::unknown;
        }
        if (work - polled >= work_between_polls) {
            polled = work;
            if (interrupted_ && interrupted_()) {
                return Finding::unknown;
            }
        }
        if (!progress.attempts.empty()) {
            if (attempt(witness)) {
                has_reported_ = true;
                return Finding::witness;
            }
        } else if (!progress.finders.empty()) {
            plan_attempts();
        } else if (!search.sightings().empty()) {
            take_sighting();
        } else if (has_reported_
                       ? search.is_down_to_races()
                       : search.program().is_relaxed && work > progress.deadline.value_or(work)) {
            return std::nullopt;
        } else if (!search.advance(jobs_ > 1 && has_all_cores_)) {
            return progress.deadline ? std::nullopt : std::optional(Finding::nothing);
        }
    }
}

bool SearchProver::is_open(ThreadId thread, std::uint32_t final_laps) const {
    const Sighting& sighting = progress_->sighting;
    if (sighting.goal != none) {
        return !struck_[sighting.goal];
    }
    const Program& program = progress_->search.program();
    const StepId first = progress_->itinerary.ends[0].step;
    const Repeat* repeat = program.roles[program.role_of[thread]].repeat_at(first);
    const StepId step = first + (repeat != nullptr ? final_laps * repeat->period : 0);
    return !struck_[problem_[{thread, step}].target];
}

void SearchProver::take_sighting() {
    constexpr std::uint64_t least_patience = 2000;
    Progress& progress = *progress_;
    Search& search = progress.search;
    const Sighting& sighting = progress.sighting = search.sightings().front();
    search.sightings().pop_front();
    progress.deadline = progress.deadline.value_or(2 * progress.work() + least_patience);
    if (sighting.goal == none) {
        progress.finders =
            search.id_symmetry().families().family_of(search.locals()[sighting.link.local].role);
    } else if (!search.program().is_relaxed || sighting.goal != problem_.deadlock) {
        // Only an exact search shows that threads are stuck: a replay does not.
        progress.finders = {0};
    }
}

/// A goal step stands for one in each thread of its role, and in each lap of its loop.
void SearchProver::plan_attempts() {
    Progress& progress = *progress_;
    const Program& program = progress.search.program();
    std::optional<Itinerary> itinerary =
        retrace(progress.search, progress.sighting, progress.finders.back());
    progress.finders.pop_back();
    if (!itinerary) {
        require_relaxed(program);
        return;
    }
    progress.itinerary = std::move(*itinerary);
    const Few<StepRef, 2>& ends = progress.itinerary.ends;
    const ThreadId finder = ends.empty() ? 0 : ends[0].thread;
    if (progress.sighting.goal == none) {
        const Role& role = program.roles[program.role_of[finder]];
        const Repeat* repeat = role.repeat_at(ends[0].step);
        for (std::uint32_t laps = repeat != nullptr ? repeat->laps : 1; laps-- > 0;) {
            for (const ThreadId member : role.members) {
                if (member != finder || laps != 0) {
                    progress.attempts.push_back({member, laps});
                }
            }
        }
    }
    progress.attempts.push_back({finder, 0});
}

/// False if the next attempt gives no new goal.
bool SearchProver::attempt(Witness& witness) {
    Progress& progress = *progress_;
    const auto [thread, final_laps] = progress.attempts.back();
    progress.attempts.pop_back();
    if (!is_open(thread, final_laps)) {
        return false;
    }
    const Program& program = progress.search.program();
    const Few<StepRef, 2>& ends = progress.itinerary.ends;
    const ThreadId finder = ends.empty() ? thread : ends[0].thread;
    for (const bool pads_first : {true, false}) {
        const auto itinerary = unroll(program, progress.itinerary, {pads_first, final_laps});
        if (!itinerary) {
            return false;
        }
        // The threads of a role are alike once they run, but one may be created too late for this.
        std::optional<Witness> found =
            replay(problem_, itinerary->swapped(finder, thread).legs, progress.replay_work);
        if (found && found->goals.empty() && progress.sighting.goal != none) {
            found->goals.push_back(progress.sighting.goal);
            for (const StepRef racer : itinerary->ends) {
                found->moves.push_back({racer});
            }
        }
        const bool arrives = found && !found->goals.empty();
        if (arrives && !struck_[found->goals[0]]) {
            witness = std::move(*found);
            strike(witness.goals[0]);
            return true;
        }
        if (!arrives && thread == finder) {
            require_relaxed(program);
        }
        if (!program.is_relaxed) {
            break;
        }
    }
    return false;
}

}  // namespace plait::search
