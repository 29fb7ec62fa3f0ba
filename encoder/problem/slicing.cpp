#include "encoder/problem/slicing.hpp"

#include <algorithm>
#include <unordered_map>

namespace plait::encoder {

namespace {

/// Even if no value matters, what such a step reads decides which old stores others can.
bool is_seen(const Step& step) {
    return step.exposure != Exposure::unseen || !step.overwrites.empty();
}

class Slicer {
public:
    explicit Slicer(Problem& problem)
        : problem_(problem),
          definitions_(problem.variable_count),
          writers_(problem.cells.size()),
          needed_terms_(problem.terms.size()),
          needed_cells_(problem.cells.size()) {}

    void run() {
        index();
        for_each_step(problem_, [this](StepRef at, const Step& step) {
            if (is_root(step)) {
                need(at);
            }
            if (step.kind == StepKind::back_edge) {
                need({at.thread, step.next[0].target});
            }
        });
        do {
            drain();
        } while (need_deciding_branches());
        rewrite();
    }

private:
    struct Definition {
        CellId cell = none;
        StepRef step;
        std::vector<TermId> arguments;
    };

    Definition& definition(TermId variable) {
        return definitions_[problem_.terms[variable].operands[0]];
    }

    void index() {
        for (const auto& steps : problem_.threads) {
            needed_.emplace_back(steps.size());
            stand_in_.emplace_back(steps.size());
        }
        for_each_step(problem_, [this](StepRef at, const Step& step) {
            for (const Read& read : step.reads) {
                definition(read.variable) = {read.cell, at, {}};
            }
            for (const TermId parameter : step.parameters) {
                definition(parameter).step = at;
            }
            for (const Write& write : step.writes) {
                writers_[write.cell].emplace_back(at, &write);
            }
            for (const Transfer& transfer : step.next) {
                const Step& target = problem_.threads[at.thread][transfer.target];
                for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
                    definition(target.parameters[index])
                        .arguments.push_back(transfer.arguments[index]);
                }
            }
            if (step.guards != 0) {
                guards_.emplace(step.guards, StepRef{at.thread, step.next[0].target});
            }
        });
    }

    bool is_root(const Step& step) const {
        switch (step.kind) {
            case StepKind::access:
                return step.may_block() || step.may_race || step.drains || is_seen(step);
            case StepKind::choice:
            case StepKind::merge: return false;
            case StepKind::branch:
                return (*problem_.graph)[step.node].operation.kind == EventKind::latch;
            case StepKind::goal:
                // A new row matters only through its result, unless the call may crash.
                return problem_.goals[step.target].kind != GoalKind::function_row ||
                       (*problem_.graph)[step.node].operation.may_fault;
            default: return true;
        }
    }

    void need(StepRef at) {
        if (!needed_[at.thread][at.step]) {
            needed_[at.thread][at.step] = true;
            pending_.push_back(problem_[at].enabled);
            for (const auto& [mutex, condition] : problem_[at].keeps_locked) {
                pending_.push_back(condition);
            }
            if (const Footprint& footprint = problem_[at].footprint; is_seen(problem_[at])) {
                pending_.push_back(footprint.writes);
                pending_.push_back(footprint.round != 0 ? footprint.round : Terms::no);
            }
            if (problem_[at].selector != 0) {
                pending_.push_back(problem_[at].selector);
            }
        }
    }

    void need_variable(TermId variable) {
        const Definition& source = definition(variable);
        need(source.step);
        pending_.insert(pending_.end(), source.arguments.begin(), source.arguments.end());
        if (const auto guard = guards_.find(variable); guard != guards_.end()) {
            need(guard->second);
        }
        if (source.cell != none && !needed_cells_[source.cell]) {
            needed_cells_[source.cell] = true;
            for (const auto& [at, write] : writers_[source.cell]) {
                need(at);
                pending_.insert(pending_.end(), {write->value, write->condition});
            }
        }
    }

    void drain() {
        while (!pending_.empty()) {
            const TermId id = pending_.back();
            pending_.pop_back();
            if (!needed_terms_[id]) {
                needed_terms_[id] = true;
                const runtime::Term& term = problem_.terms[id];
                pending_.insert(pending_.end(), term.children().begin(), term.children().end());
                if (term.op == Operator::variable) {
                    need_variable(id);
                }
            }
        }
    }

    /// Finds the first needed step after each step. A branch is needed if its arms disagree on
    /// that, or on what they pass to it.
    bool need_deciding_branches() {
        bool grew = false;
        for (ThreadId thread = 0; thread < problem_.threads.size(); ++thread) {
            const std::vector<Step>& steps = problem_.threads[thread];
            std::vector<const Transfer*>& stand_in = stand_in_[thread];
            for (auto id = static_cast<StepId>(steps.size()); id-- > 0;) {
                stand_in[id] = nullptr;
                for (const Transfer& transfer : steps[id].next) {
                    const Transfer* arm = resolve(thread, transfer);
                    if (stand_in[id] == nullptr) {
                        stand_in[id] = arm;
                    } else if (arm != nullptr && !needed_[thread][id] &&
                               !is_equivalent(thread, *arm, *stand_in[id])) {
                        need({thread, id});
                        grew = true;
                    }
                }
            }
        }
        return grew;
    }

    /// The transfer into the next needed step; null if this only leads to a goal that is dropped.
    const Transfer* resolve(ThreadId thread, const Transfer& transfer) const {
        return needed_[thread][transfer.target] ? &transfer : stand_in_[thread][transfer.target];
    }

    std::vector<TermId> needed_arguments(ThreadId thread, const Transfer& transfer) const {
        std::vector<TermId> arguments;
        const Step& target = problem_.threads[thread][transfer.target];
        for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
            if (needed_terms_[target.parameters[index]]) {
                arguments.push_back(transfer.arguments[index]);
            }
        }
        return arguments;
    }

    bool is_equivalent(ThreadId thread, const Transfer& first, const Transfer& second) const {
        return first.target == second.target &&
               needed_arguments(thread, first) == needed_arguments(thread, second);
    }

    void rewrite() {
        std::vector<CellId> cell_ids(problem_.cells.size(), none);
        std::vector<Cell> cells;
        for (CellId cell = 0; cell < cell_ids.size(); ++cell) {
            if (needed_cells_[cell]) {
                cell_ids[cell] = static_cast<CellId>(cells.size());
                cells.push_back(problem_.cells[cell]);
            }
        }
        problem_.cells = std::move(cells);
        std::vector<std::vector<StepId>> step_ids(problem_.threads.size());
        for (ThreadId thread = 0; thread < problem_.threads.size(); ++thread) {
            step_ids[thread] = rewrite_thread(thread, cell_ids);
        }
        for (RaceGoal& race : problem_.races) {
            for (RaceGoal::Side& side : race.sides) {
                side.step.step = step_ids[side.step.thread][side.step.step];
            }
        }
    }

    /// Returns the new id of each step, or of the next needed one.
    std::vector<StepId> rewrite_thread(ThreadId thread, const std::vector<CellId>& cell_ids) {
        std::vector<Step>& steps = problem_.threads[thread];
        std::vector<StepId> ids(steps.size());
        StepId count = 0;
        for (StepId id = 0; id < steps.size(); ++id) {
            ids[id] = count;
            count += needed_[thread][id];
        }
        std::vector<Step> kept;
        kept.reserve(count);
        for (StepId id = 0; id < steps.size(); ++id) {
            if (!needed_[thread][id]) {
                continue;
            }
            Step& step = kept.emplace_back(steps[id]);
            for (std::size_t arm = 0; arm < step.next.size(); ++arm) {
                const Transfer& resolved = *resolve(thread, steps[id].next[arm]);
                step.next[arm].target = ids[resolved.target];
                step.next[arm].arguments = needed_arguments(thread, resolved);
            }
            if (step.kind == StepKind::stutter) {
                step.target = ids[step.target];
            }
            drop_unneeded_parts(step, cell_ids);
        }
        steps = std::move(kept);
        return ids;
    }

    void drop_unneeded_parts(Step& step, const std::vector<CellId>& cell_ids) const {
        const auto keep = [](auto& items, auto needed) {
            items.erase(std::remove_if(items.begin(), items.end(), std::not_fn(needed)),
                        items.end());
        };
        keep(step.parameters, [this](TermId parameter) { return needed_terms_[parameter]; });
        keep(step.reads, [this](const Read& read) { return needed_terms_[read.variable]; });
        keep(step.writes, [this](const Write& write) { return needed_cells_[write.cell]; });
        for (Read& read : step.reads) {
            read.cell = cell_ids[read.cell];
        }
        for (Write& write : step.writes) {
            write.cell = cell_ids[write.cell];
        }
    }

    Problem& problem_;
    std::vector<Definition> definitions_;
    std::vector<std::vector<std::pair<StepRef, const Write*>>> writers_;
    /// The goal for a new row, by the variable of the function's result.
    std::unordered_map<TermId, StepRef> guards_;

    std::vector<std::vector<bool>> needed_;
    std::vector<bool> needed_terms_;
    std::vector<bool> needed_cells_;
    std::vector<TermId> pending_;
    std::vector<std::vector<const Transfer*>> stand_in_;
};

/// An access need not wait for a store buffer that is sure to be empty.
void drop_idle_drains(std::vector<Step>& steps) {
    std::vector<bool> may_hold_stores(steps.size());
    for (StepId id = 0; id < steps.size();) {
        const Step& step = steps[id];
        const bool holds = step.buffered || (may_hold_stores[id] && !step.drains);
        StepId next = id + 1;
        for (const Transfer& transfer : step.next) {
            if (holds && !may_hold_stores[transfer.target]) {
                may_hold_stores[transfer.target] = true;
                next = std::min(next, transfer.target);
            }
        }
        // A stutter leads back to the start of its iteration.
        if (step.kind == StepKind::stutter && holds) {
            std::fill(may_hold_stores.begin() + step.target, may_hold_stores.begin() + id, true);
        }
        id = next;
    }
    for (StepId id = 0; id < steps.size(); ++id) {
        if (steps[id].kind == StepKind::access && !may_hold_stores[id]) {
            steps[id].drains = false;
        }
    }
}

}  // namespace

void slice(Problem& problem) {
    std::ranges::for_each(problem.threads, drop_idle_drains);
    Slicer(problem).run();
}

}  // namespace plait::encoder
