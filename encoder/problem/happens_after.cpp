#include "encoder/problem/happens_after.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "encoder/problem/synchronises_with.hpp"

namespace plait::encoder {

namespace {

constexpr Ghost mark_for(bool plain, bool writes) {
    if (plain) {
        return writes ? Ghost::conflicts_with_plain_write : Ghost::conflicts_with_plain_read;
    }
    return writes ? Ghost::conflicts_with_atomic_write : Ghost::conflicts_with_atomic_read;
}

class Tracker {
public:
    Tracker(Problem& problem, const MemoryMap& memory, const std::vector<Suspects>& suspects)
        : problem_(problem),
          memory_(memory),
          terms_(problem.terms),
          ghosts_(problem),
          edges_(problem, memory, ghosts_) {
        for (std::uint32_t group = 0; group < suspects.size(); ++group) {
            // No access to a block comes before its allocation.
            const StepRef first = suspects[group][0].step;
            const bool allocates = operation_of(problem[first]).kind == EventKind::allocate;
            for (const RaceGoal::Side& side : suspects[group]) {
                suspected_[side.step].emplace_back(group, side);
                if (!allocates || side.step == first) {
                    selectable_.insert(side.step);
                }
            }
        }
    }

    const std::vector<NodeId>& kept() const { return kept_; }

    void rewrite(ThreadId thread) {
        thread_ = thread;
        std::vector<Step>& steps = problem_.threads[thread];
        edges_.enter(thread);
        may_stutter_.assign(steps.size(), false);
        for (StepId id = 0; id < steps.size(); ++id) {
            if (steps[id].kind != StepKind::stutter) {
                continue;
            }
            for (StepId inner = steps[id].target; inner != id; ++inner) {
                if (!is_draft_of(problem_, steps[inner], steps[id])) {
                    may_stutter_[inner] = true;
                }
            }
        }
        std::vector<StepId> entries;
        std::vector<StepId> exits;
        for (StepId id = 0; id < steps.size(); ++id) {
            entries.push_back(static_cast<StepId>(output_.size()));
            exits.push_back(expand(id, std::move(steps[id])));
        }
        for (const StepId exit : exits) {
            Step& step = output_[exit];
            if (!step.next.empty()) {
                // A race check keeps its first transfer, which leads to its goal.
                for (auto transfer = step.next.begin() + race_checks_.count(exit);
                     transfer != step.next.end(); ++transfer) {
                    transfer->target = entries[transfer->target];
                }
            } else if (step.kind == StepKind::stutter) {
                step.target = entries[step.target];
            }
        }
        race_checks_.clear();
        steps = std::exchange(output_, {});
    }

private:
    const runtime::Operation<TermId>& operation_of(const Step& step) const {
        return (*problem_.graph)[step.node].operation;
    }

    void emit_before(Step step) {
        step.next = {{0, static_cast<StepId>(output_.size() + 1)}};
        output_.push_back(std::move(step));
    }

    /// Emits the step with its bookkeeping, and returns where its transfers now start from.
    StepId expand(StepId id, Step step) {
        const auto suspect = suspected_.find({thread_, id});
        if (!is_visible(step.kind) || (suspect == suspected_.end() && !edges_.concerns(step))) {
            output_.push_back(std::move(step));
            return static_cast<StepId>(output_.size() - 1);
        }
        TermId wanted = Terms::no;
        if (selectable_.contains({thread_, id})) {
            step.steers = may_stutter_[id];
            wanted = problem_.fresh_variable(1);
            emit_before({.kind = StepKind::choice,
                         .node = step.node,
                         .target = 2,
                         .steers = step.steers,
                         .parameters = {wanted}});
        }
        // A buffered store does its bookkeeping when it is issued.
        Step issue{.node = step.node, .mutexes = step.mutexes};
        Step& local = step.buffered ? issue : step;
        const TermId knew = ghosts_.read(local, Ghost::knows, thread_);
        TermId knows = terms_.either(knew, edges_.acquire(step));
        TermId races = Terms::no;
        if (suspect != suspected_.end()) {
            const TermId selected = terms_.both(wanted, terms_.negate(knows));
            for (const auto& [group, side] : suspect->second) {
                races = terms_.either(races,
                                      compare(local, group, side, step.footprint.writes, selected));
            }
            races = terms_.both(races, terms_.negate(knows));
            knows = terms_.either(knows, selected);
            // Whatever races with a draft after the next run has made it again, races with that.
            if (wanted != Terms::no && (!operation_of(step).draft || may_stutter_[id])) {
                keep_iteration(local, selected);
            }
        }
        if (knows != knew) {
            ghosts_.write(local, Ghost::knows, thread_, knows);
        }
        // A store of the value that is there is no stutter if it takes the bit off its cell.
        if (const TermId takes_bit = edges_.release(step, local, knows, may_stutter_[id]);
            takes_bit != 0) {
            keep_iteration(local, takes_bit);
            problem_.ghosts_steer = true;
        }
        if (step.buffered) {
            emit_before(std::move(issue));
        }
        return races == Terms::no ? emit(std::move(step)) : emit_checked(std::move(step), races);
    }

    StepId emit(Step step) {
        output_.push_back(std::move(step));
        return static_cast<StepId>(output_.size() - 1);
    }

    StepId emit_checked(Step step, TermId races) {
        const NodeId node = step.node;
        const Transfer onward = step.next[0];
        emit_before(std::move(step));
        const auto goal = static_cast<StepId>(output_.size() + 1);
        const StepId check = emit({.kind = StepKind::branch,
                                   .node = node,
                                   .selector = races,
                                   .next = {{1, goal}, onward}});
        emit({.kind = StepKind::goal,
              .node = node,
              .target = problem_.add_goal({GoalKind::race, node})});
        race_checks_.insert(check);
        return check;
    }

    /// Marks the classes of access that conflict with this one if it is `selected`, and returns
    /// whether it conflicts with one that was selected before.
    TermId compare(Step& step, std::uint32_t group, const RaceGoal::Side& side, TermId condition,
                   TermId selected) {
        const TermId writes = side.writes ? condition : Terms::no;
        const TermId conflicts = terms_.select(
            writes,
            writes == Terms::no ? writes : ghosts_.read(step, mark_for(side.plain, true), group),
            writes == Terms::yes ? writes : ghosts_.read(step, mark_for(side.plain, false), group));
        for (const bool plain : {false, true}) {
            if (plain || side.plain) {
                ghosts_.write(step, mark_for(plain, true), group, Terms::yes, selected);
                ghosts_.write(step, mark_for(plain, false), group, Terms::yes,
                              terms_.both(selected, writes));
            }
        }
        return conflicts;
    }

    void keep_iteration(Step& step, TermId condition) {
        kept_.push_back(step.node);
        const CellId selection = memory_.selection_cell(thread_);
        if (const auto earlier = std::ranges::find(step.writes, selection, &Write::cell);
            earlier != step.writes.end()) {
            earlier->condition = terms_.either(earlier->condition, condition);
        } else if (condition != Terms::no) {
            step.writes.push_back({selection, Terms::yes, condition});
        }
    }

    Problem& problem_;
    const MemoryMap& memory_;
    Terms& terms_;
    Ghosts ghosts_;
    SynchronisesWith edges_;
    std::map<StepRef, std::vector<std::pair<std::uint32_t, RaceGoal::Side>>> suspected_;
    std::set<StepRef> selectable_;

    ThreadId thread_ = 0;

    /// By step: it is in an iteration that may stutter, and no draft of that one.
    std::vector<bool> may_stutter_;
    std::vector<NodeId> kept_;
    std::vector<Step> output_;
    std::set<StepId> race_checks_;
};

/// A carrier that nothing sets needs no clearing, which laps could buffer without end.
void drop_empty_releases(Problem& problem) {
    std::vector<bool> may_be_set(problem.cells.size());
    for (const std::vector<Step>& steps : problem.threads) {
        for (const Step& step : steps) {
            for (const Write& write : step.writes) {
                may_be_set[write.cell] = may_be_set[write.cell] || write.value != Terms::no;
            }
        }
    }
    const auto is_empty = [&](const Write& write) {
        return problem.cells[write.cell].is_carrier() && !may_be_set[write.cell];
    };
    for (std::vector<Step>& steps : problem.threads) {
        for (Step& step : steps) {
            if (step.buffered) {
                step.writes.erase(std::ranges::remove_if(step.writes, is_empty).begin(),
                                  step.writes.end());
            }
        }
    }
}

}  // namespace

std::vector<NodeId> track_happens_after(Problem& problem, const MemoryMap& memory,
                                        const std::vector<Suspects>& suspects) {
    Tracker tracker(problem, memory, suspects);
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        tracker.rewrite(thread);
    }
    if (problem.has_cycles) {
        drop_empty_releases(problem);
    }
    return tracker.kept();
}

}  // namespace plait::encoder
