#include "search/search_prover.hpp"

#include <optional>
#include <stdexcept>

#include "search/layer_search.hpp"
#include "search/sets/set_search.hpp"
#include "search/team/shared_search.hpp"
#include "search/witness/unrolling.hpp"

namespace plait::search {

namespace {

/// Each time that blurring misleads a search, the next keeps twice as many equal stores apart.
constexpr std::uint32_t first_repeats = 2;
constexpr std::uint32_t last_repeats = 8;

/// Whether it may have come to goals that the problem cannot reach.
bool is_inexact(const Search& search) {
    return search.program().is_relaxed || search.caveats().has_used_blur;
}

void require_inexact(const Search& search) {
    if (!is_inexact(search)) {
        throw std::logic_error("the search found an execution that the problem does not have");
    }
}

}  // namespace

struct SearchProver::Progress {
    /// A thread that may reach a goal of its own by way of the latest path.
    struct Attempt {
        ThreadId thread;
        std::uint32_t final_laps;
    };

    Progress(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
             const Resources& resources)
        : lease(resources.team != nullptr && relaxation.method != Method::sets
                    ? std::make_unique<SearchLease>(reductions, relaxation, resources)
                    : nullptr),
          owned(relaxation.method == Method::sets
                    ? std::unique_ptr<Search>(std::make_unique<SetSearch>(
                          problem, reductions, relaxation, resources.bytes))
                    : std::make_unique<LayerSearch>(problem, reductions, relaxation, resources)) {}

    std::unique_ptr<SearchLease> lease;
    std::unique_ptr<Search> owned;
    Search& search = *owned;
    /// The work after which a relaxed search is dropped, once it has come to a goal.
    std::optional<std::uint64_t> deadline;
    ReachedGoal reached;
    /// The classes that have yet to be taken to the reached goal.
    std::vector<ClassId> finders;
    Path path;
    std::vector<Attempt> attempts;
    /// It comes after the goal's own witnesses, which it must neither delay nor lose by failing.
    bool wants_echo = false;
    /// What of the search's figures has been counted, and the work of replays.
    std::uint64_t counted_states = 0;
    std::uint64_t counted_work = 0;
    std::uint64_t replay_work = 0;

    std::uint64_t work() const { return search.work() + replay_work; }
};

SearchProver::SearchProver(const Problem& problem, const Reductions& reductions,
                           const Resources& resources, std::function<bool()> interrupted,
                           Method method)
    : problem_(problem),
      reductions_(reductions),
      resources_(resources),
      interrupted_(std::move(interrupted)),
      struck_(problem.goals.size()),
      relaxation_{
          .method = method,
          .rolls = method != Method::sets && reductions.rolling && !problem.has_cycles &&
                   !problem.is_weak(),
          .swaps_ids = method != Method::sets && reductions.symmetry && reductions.id_symmetry &&
                       !problem.is_weak(),
          .guesses_budgets = method != Method::sets && reductions.budgets && problem.has_cycles,
          .merges_clocks = reductions.merged_clocks,
          .most_repeats = reductions.blurring && problem.has_cycles ? first_repeats : none} {}

SearchProver::~SearchProver() = default;

Answer SearchProver::find(std::uint64_t budget, Witness& witness) {
    const std::uint64_t end = work_ + budget;
    while (!has_given_up_) {
        const Halt halt = run(end - std::min(end, work_), witness);
        count_progress();
        switch (halt) {
            case Halt::witness: return Answer::witness;
            case Halt::pause: return Answer::unknown;
            case Halt::no_goal:
                if (progress_->search.caveats().unbounded_loop && !relaxation_.goes_deep) {
                    relaxation_.goes_deep = true;
                } else if (progress_->search.caveats().unbounded_loop &&
                           progress_->search.program().is_relaxed) {
                    make_exact();
                } else if (has_doubts()) {
                    select_doubtful_accesses();
                } else {
                    return Answer::nothing;
                }
                break;
            case Halt::relaxation_failed: tighten(); break;
            case Halt::clock_matters: relaxation_.shifts_clock = false; break;
            case Halt::no_proof:
                progress_->search.caveats().has_used_blur ? tighten() : fall_back();
                break;
            case Halt::too_large: fall_back(); break;
            case Halt::unsuited: has_given_up_ = true; break;
        }
        has_given_up_ |= has_reported_;

        progress_.reset();
    }
    return Answer::unknown;
}

SearchProver::Halt SearchProver::run(std::uint64_t budget, Witness& witness) {
    try {
        if (!progress_) {
            progress_ = std::make_unique<Progress>(problem_, reductions_, relaxation_, resources_);
        }
        return resume(budget, witness);
    } catch (const RelaxationFailed&) {
        return Halt::relaxation_failed;
    } catch (const ClockMatters&) {
        return Halt::clock_matters;
    } catch (const TooLarge&) {
        return Halt::too_large;
    } catch (const Unsuited&) {
        return Halt::unsuited;
    }
}

void SearchProver::count_progress() {
    if (progress_) {
        const std::uint64_t states = progress_->search.states();
        states_ += states - std::exchange(progress_->counted_states, states);
        work_ += progress_->work() - std::exchange(progress_->counted_work, progress_->work());
    }
}

void SearchProver::make_exact() {
    if (!progress_->search.program().is_relaxed) {
        throw std::logic_error("a relaxation failed in a search that has none");
    }
    relaxation_.rolls = relaxation_.swaps_ids = relaxation_.guesses_budgets = false;
}

void SearchProver::tighten() {
    const Search& search = progress_->search;
    std::uint32_t& repeats = relaxation_.most_repeats;
    if (search.caveats().has_used_blur &&
        (repeats < last_repeats || !search.program().is_relaxed)) {
        repeats = repeats < last_repeats ? 2 * repeats : none;
    } else {
        make_exact();
    }
}

/// A relaxed program may have more states than the exact one, and clocks make each state larger.
void SearchProver::fall_back() {
    if (progress_ && progress_->search.program().is_relaxed) {
        make_exact();
    } else if (relaxation_.merges_clocks &&
               (!progress_ || progress_->search.program().merges_clocks)) {
        relaxation_.merges_clocks = false;
    } else {
        has_given_up_ = true;
    }
}

bool SearchProver::has_doubts() const {
    return !progress_->search.doubtful_marks().empty();
}

void SearchProver::select_doubtful_accesses() {
    relaxation_.merges_clocks = false;
    // Looking ahead may put the two accesses in the other order the next time.
    if (relaxation_.method != Method::looking_ahead) {
        relaxation_.doubtful_marks = progress_->search.doubtful_marks();
    }
}

std::vector<runtime::Cut> SearchProver::bounds() const {
    std::vector<runtime::Cut> cuts;
    const Search& search = progress_->search;
    for (const std::optional<StepRef>& back_edge :
         {search.caveats().unbounded_loop, search.endless_loop()}) {
        if (back_edge) {
            const runtime::Node& latch = (*problem_.graph)[problem_[*back_edge].node];
            const bool grows = back_edge == search.caveats().unbounded_loop;
            cuts.push_back({grows ? runtime::CutReason::laps : runtime::CutReason::never_ends,
                            latch.context, problem_.graph->context(latch.context).site});
        }
    }
    return cuts;
}

ContextId SearchProver::deep_loop() const {
    const std::optional<StepRef> back_edge =
        progress_ ? progress_->search.caveats().deep_loop : std::nullopt;
    return back_edge ? (*problem_.graph)[problem_[*back_edge].node].context : 0;
}

double SearchProver::depth() const {
    return progress_ ? progress_->search.depth() : 0;
}

std::size_t SearchProver::bytes() const {
    return progress_ ? progress_->search.bytes() : 0;
}

void SearchProver::drop_search() {
    progress_.reset();
}

bool SearchProver::swaps_ids() const {
    return progress_ && progress_->search.program().swaps_ids;
}

SearchProver::Halt SearchProver::resume(std::uint64_t budget, Witness& witness) {
    constexpr std::uint64_t work_between_polls = 1000;
    Progress& progress = *progress_;
    Search& search = progress.search;
    const std::uint64_t start = progress.work();
    for (std::uint64_t polled = start;;) {
        const std::uint64_t work = progress.work();
        if (work - start >= budget) {
            return Halt::pause;
        }
        if (work - polled >= work_between_polls) {
            polled = work;
            if (interrupted_ && interrupted_()) {
                return Halt::pause;
            }
        }
        if (!progress.attempts.empty()) {
            if (attempt(witness)) {
                has_reported_ = progress.wants_echo = true;
                return Halt::witness;
            }
        } else if (!progress.finders.empty()) {
            plan_attempts();
        } else if (std::exchange(progress.wants_echo, false)) {
            search.echo(progress.reached);
        } else if (!search.reached_goals().empty()) {
            take_reached_goal();
        } else if (has_reported_ && search.is_down_to_races()) {
            return Halt::no_proof;
        } else if (!has_reported_ && is_inexact(search) &&
                   work > progress.deadline.value_or(work)) {
            return Halt::relaxation_failed;
        } else if (!search.advance(has_all_cores_)) {
            return progress.deadline ? Halt::no_proof : Halt::no_goal;
        }
    }
}

bool SearchProver::is_open(ThreadId thread, std::uint32_t final_laps) const {
    const ReachedGoal& reached = progress_->reached;
    if (reached.goal != none) {
        return !struck_[reached.goal];
    }
    const Program& program = progress_->search.program();
    const StepId first = progress_->path.ends[0].step;
    const Repeat* repeat = program.classes[program.class_of[thread]].repeat_at(first);
    const StepId step = first + (repeat != nullptr ? final_laps * repeat->period : 0);
    return !struck_[problem_[{thread, step}].target];
}

void SearchProver::take_reached_goal() {
    constexpr std::uint64_t least_patience = 2000;
    Progress& progress = *progress_;
    Search& search = progress.search;
    const ReachedGoal& reached = progress.reached = std::move(search.reached_goals().front());
    search.reached_goals().pop_front();
    // The search itself may yet come to a walk's goal by a way that needs no wrong guess.
    if (!reached.is_walked) {
        progress.deadline = progress.deadline.value_or(2 * progress.work() + least_patience);
    }
    if (reached.goal == none) {
        progress.finders =
            search.id_symmetry().families().family_of(search.locals()[reached.link.local].class_id);
    } else if (!search.program().is_relaxed || reached.goal != problem_.deadlock) {
        // Only an exact search shows that threads are stuck: a replay does not.
        progress.finders = {0};
    }
}

/// A goal step stands for one in each thread of its class, and in each lap of its loop.
void SearchProver::plan_attempts() {
    Progress& progress = *progress_;
    const Program& program = progress.search.program();
    std::optional<Path> path = retrace(progress.search, progress.reached, progress.finders.back());
    progress.finders.pop_back();
    if (!path) {
        require_inexact(progress.search);
        return;
    }
    progress.path = std::move(*path);
    const Few<StepRef, 2>& ends = progress.path.ends;
    const ThreadId finder = ends.empty() ? 0 : ends[0].thread;
    if (progress.reached.goal == none) {
        const ThreadClass& thread_class = program.classes[program.class_of[finder]];
        const Repeat* repeat = thread_class.repeat_at(ends[0].step);
        for (std::uint32_t laps = repeat != nullptr ? repeat->laps : 1; laps-- > 0;) {
            for (const ThreadId member : thread_class.members) {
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
    const Few<StepRef, 2>& ends = progress.path.ends;
    const ThreadId finder = ends.empty() ? thread : ends[0].thread;
    for (const bool pads_first : {true, false}) {
        const auto path = unroll(program, progress.path, {pads_first, final_laps});
        if (!path) {
            return false;
        }
        // The threads of a class are alike once they run, but one may be created too late for this.
        std::optional<Witness> found =
            replay(problem_, progress.search.counted_sleepers(), program.guesses,
                   path->swapped(finder, thread).segments, progress.replay_work);
        if (found && found->goals.empty() && progress.reached.goal != none) {
            found->goals.push_back(progress.reached.goal);
            found->is_trapped = progress.reached.is_trap;
            for (const StepRef racer : path->ends) {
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
            require_inexact(progress.search);
        }
        if (!program.is_relaxed) {
            break;
        }
    }
    return false;
}

}  // namespace plait::search
