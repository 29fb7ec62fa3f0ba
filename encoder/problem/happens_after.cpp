#include "encoder/problem/happens_after.hpp"

#include <map>
#include <set>

#include "runtime/hooks.h"

namespace plait::encoder {

bool is_release(unsigned order) {
    return order == PLAIT_RELEASE || order >= PLAIT_ACQ_REL;
}

bool is_acquire(unsigned order) {
    return order == PLAIT_ACQUIRE || order >= PLAIT_ACQ_REL;
}

namespace {

class Tracker {
public:
    Tracker(Problem& problem, const MemoryMap& memory, const std::vector<Suspects>& suspects)
        : problem_(problem), memory_(memory), terms_(problem.terms) {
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
        for (const std::vector<Step>& steps : problem.threads) {
            for (const Step& step : steps) {
                for (std::uint32_t cell = 0;
                     operation_of(step).order != PLAIT_PLAIN && cell < step.footprint.cell_count;
                     ++cell) {
                    atomic_cells_.insert(step.footprint.first_cell + cell);
                }
            }
        }
    }

    const std::vector<NodeId>& kept() const { return kept_; }

    void rewrite(ThreadId thread) {
        thread_ = thread;
        std::vector<Step>& steps = problem_.threads[thread];
        has_fences_ = std::ranges::any_of(steps, [this](const Step& step) {
            return operation_of(step).kind == EventKind::fence;
        });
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

    CellId cell(Ghost kind, std::uint32_t owner) {
        const auto [entry, fresh] = ghosts_.try_emplace({kind, owner}, problem_.cells.size());
        if (fresh) {
            problem_.cells.push_back({.kind = CellKind::ghost, .width = 1, .ghost = kind});
        }
        return entry->second;
    }

    TermId read(Step& step, Ghost kind, std::uint32_t owner) {
        step.reads.push_back({cell(kind, owner), problem_.fresh_variable(1)});
        return step.reads.back().variable;
    }

    static void write(Step& step, CellId target, TermId value, TermId condition = Terms::yes) {
        if (condition != Terms::no) {
            step.writes.push_back({target, value, condition});
        }
    }

    void emit_before(Step step) {
        step.next = {{0, static_cast<StepId>(output_.size() + 1)}};
        output_.push_back(std::move(step));
    }

    /// Emits the step with its bookkeeping, and returns where its transfers now start from.
    StepId expand(StepId id, Step step) {
        const auto suspect = suspected_.find({thread_, id});
        if (!is_visible(step.kind) || (suspect == suspected_.end() && !synchronises(step))) {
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
        const TermId knew = read(local, Ghost::knows, thread_);
        TermId knows = terms_.either(knew, acquire(step));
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
            write(local, cell(Ghost::knows, thread_), knows);
        }
        release(step, local, knows, may_stutter_[id]);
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
        const auto class_of = [](bool plain, bool is_write) {
            return static_cast<Ghost>(static_cast<int>(Ghost::conflicts_with_atomic_read) +
                                      2 * plain + is_write);
        };
        const TermId conflicts = terms_.select(
            writes, writes == Terms::no ? writes : read(step, class_of(side.plain, true), group),
            writes == Terms::yes ? writes : read(step, class_of(side.plain, false), group));
        for (const bool plain : {false, true}) {
            if (plain || side.plain) {
                write(step, cell(class_of(plain, true), group), Terms::yes, selected);
                write(step, cell(class_of(plain, false), group), Terms::yes,
                      terms_.both(selected, writes));
            }
        }
        return conflicts;
    }

    bool on_mutex(const Step& step) const {
        return step.footprint.cell_count != 0 &&
               memory_[step.footprint.first_cell].kind == CellKind::mutex;
    }

    bool synchronises(const Step& step) const {
        return step.kind != StepKind::access || on_mutex(step) ||
               operation_of(step).kind == EventKind::fence || !carriers(step).empty();
    }

    /// The cells of an access that some thread uses atomically.
    std::vector<CellId> carriers(const Step& step) const {
        const Footprint& footprint = step.footprint;
        return {atomic_cells_.lower_bound(footprint.first_cell),
                atomic_cells_.lower_bound(footprint.first_cell + footprint.cell_count)};
    }

    /// A barrier that counts its arrivals in a cell orders threads through that cell.
    static unsigned order_of(const runtime::Operation<TermId>& operation, bool succeeds) {
        if (operation.kind >= EventKind::barrier_arrive) {
            return operation.kind == EventKind::barrier_arrive ? PLAIT_RELEASE : PLAIT_ACQUIRE;
        }
        return succeeds || operation.kind == EventKind::load ? operation.order
                                                             : operation.failure_order;
    }

    /// Whether the step makes its thread happen after the selected access.
    TermId acquire(Step& step) {
        const auto& operation = operation_of(step);
        const Footprint& footprint = step.footprint;
        carried_.clear();
        switch (step.kind) {
            case StepKind::start: return read(step, Ghost::inherits, thread_);
            case StepKind::join:
                return step.target == thread_ ? Terms::no : read(step, Ghost::knows, step.target);
            case StepKind::leave: return read(step, Ghost::round_carries, step.target);
            case StepKind::arrive: return Terms::no;
            default: break;
        }
        if (operation.kind == EventKind::fence) {
            return is_acquire(operation.order) ? read(step, Ghost::collected, thread_) : Terms::no;
        }
        if (!footprint.reads || (operation.order == PLAIT_PLAIN && !on_mutex(step))) {
            return Terms::no;
        }
        if (on_mutex(step)) {
            if (step.kind == StepKind::lock) {
                step.mutexes.push_back(footprint.first_cell);
            }
            return terms_.both(footprint.writes, read(step, Ghost::carries, footprint.first_cell));
        }
        TermId carried = Terms::no;
        for (const CellId carrier : carriers(step)) {
            carried =
                terms_.either(carried, carried_.emplace_back(read(step, Ghost::carries, carrier)));
        }
        if (has_fences_) {
            write(step, cell(Ghost::collected, thread_), Terms::yes, carried);
        }
        const auto acquires = [&](bool succeeds) {
            return is_acquire(order_of(operation, succeeds)) ? Terms::yes : Terms::no;
        };
        return terms_.both(carried,
                           terms_.select(footprint.writes, acquires(true), acquires(false)));
    }

    void release(Step& step, Step& local, TermId knows, bool may_stutter) {
        const auto& operation = operation_of(step);
        const Footprint& footprint = step.footprint;
        if (step.kind == StepKind::create) {
            write(step, cell(Ghost::inherits, step.target), knows);
        } else if (step.kind == StepKind::arrive) {
            write(step, cell(Ghost::round_carries, step.target), Terms::yes, knows);
        } else if (operation.kind == EventKind::unlock) {
            // Even where the address varies, only a thread that holds the mutex gets here.
            if (step.kind == StepKind::unlock &&
                std::ranges::count(step.mutexes, footprint.first_cell) == 0) {
                step.mutexes.push_back(footprint.first_cell);
            }
            write(step, cell(Ghost::carries, footprint.first_cell), knows);
        } else if (operation.kind == EventKind::fence && is_release(operation.order)) {
            write(step, cell(Ghost::released, thread_), knows);
        } else if (footprint.writes != Terms::no && !on_mutex(step)) {
            const unsigned order = order_of(operation, true);
            const bool fenced = order != PLAIT_PLAIN && has_fences_;
            const TermId published = is_release(order) ? knows
                                     : fenced          ? read(local, Ghost::released, thread_)
                                                       : Terms::no;
            const std::vector<CellId> targets = carriers(step);
            if (may_stutter && carried_.empty() && order != PLAIT_PLAIN) {
                note_ended_sequences(local, targets, published);
            }
            // An update continues a release sequence, and any other write ends it.
            for (std::size_t index = 0; index < targets.size(); ++index) {
                write(step, cell(Ghost::carries, targets[index]),
                      carried_.empty() ? published : terms_.either(published, carried_[index]),
                      footprint.writes);
            }
        }
    }

    /// A store of the value that is there is no stutter if it takes the bit off its cell.
    void note_ended_sequences(Step& step, const std::vector<CellId>& targets, TermId published) {
        TermId carried = Terms::no;
        for (const CellId target : targets) {
            carried = terms_.either(carried, read(step, Ghost::carries, target));
        }
        keep_iteration(step, terms_.both(carried, terms_.negate(published)));
        problem_.ghosts_steer |= !targets.empty();
    }

    void keep_iteration(Step& step, TermId condition) {
        kept_.push_back(step.node);
        const CellId selection = memory_.selection_cell(thread_);
        if (const auto earlier = std::ranges::find(step.writes, selection, &Write::cell);
            earlier != step.writes.end()) {
            earlier->condition = terms_.either(earlier->condition, condition);
        } else {
            write(step, selection, Terms::yes, condition);
        }
    }

    Problem& problem_;
    const MemoryMap& memory_;
    Terms& terms_;
    std::map<StepRef, std::vector<std::pair<std::uint32_t, RaceGoal::Side>>> suspected_;
    std::set<StepRef> selectable_;
    std::set<CellId> atomic_cells_;
    std::map<std::pair<Ghost, std::uint32_t>, CellId> ghosts_;

    ThreadId thread_ = 0;
    bool has_fences_ = false;
    /// By step: it is in an iteration that may stutter, and no draft of that one.
    std::vector<bool> may_stutter_;
    std::vector<NodeId> kept_;
    std::vector<Step> output_;
    std::set<StepId> race_checks_;
    /// What the current step has read from the ghosts of its cells.
    std::vector<TermId> carried_;
};

}  // namespace

std::vector<NodeId> track_happens_after(Problem& problem, const MemoryMap& memory,
                                        const std::vector<Suspects>& suspects) {
    Tracker tracker(problem, memory, suspects);
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        tracker.rewrite(thread);
    }
    return tracker.kept();
}

}  // namespace plait::encoder
