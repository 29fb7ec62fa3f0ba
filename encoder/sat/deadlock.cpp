#include "encoder/sat/deadlock.hpp"

#include "encoder/sat/cell_history.hpp"

namespace plait::encoder {

namespace {

class DeadlockEncoder {
public:
    DeadlockEncoder(Formula& formula, LocksBefore& locks, CoherenceOrder& coherence)
        : formula_(formula),
          problem_(formula.problem),
          locks_(locks),
          coherence_(coherence),
          goal_(formula.sat.fresh()) {}

    void run() {
        std::vector<std::vector<Literal>> settled(problem_.threads.size(), {~goal_});
        std::vector<Literal> somebody_waits{~goal_};
        for_each_step(formula_.problem, [&](StepRef at, const Step& step) {
            if (step.kind == StepKind::create) {
                settled[step.target].push_back(~formula_[at].executed);
            }
            if (step.buffered) {
                formula_.sat.add(
                    {~goal_, ~formula_[at].executed, formula_.order.reached(formula_[at].effect)});
            }
            if (step.kind == StepKind::stutter || step.may_block()) {
                const Literal stuck = step.may_block() ? blocked(at) : spinning(at);
                settled[at.thread].push_back(stuck);
                somebody_waits.push_back(step.known_wait ? never : stuck);
            }
        });
        for (ThreadId thread = 0; thread < settled.size(); ++thread) {
            if (!problem_.threads[thread].empty()) {
                settled[thread].push_back(formula_.ended(thread));
                formula_.sat.add(settled[thread]);
            }
        }
        formula_.sat.add(somebody_waits);
        formula_.goals[problem_.deadlock] = goal_;
    }

private:
    void require_final(std::vector<Literal> conditions, const Read& read) {
        const auto [entry, fresh] = final_values_.try_emplace(read.cell);
        if (fresh) {
            entry->second = problem_.cells[read.cell].location != none
                                ? coherence_.final_value(read.cell, goal_)
                                : CellHistory(formula_, read.cell).final_value(goal_);
        }
        formula_.equate(
            std::move(conditions),
            formula_.cells[read.cell].code.compress(formula_.blaster.bits(read.variable)),
            entry->second);
    }

    Literal held_up(const Step& step) {
        switch (step.kind) {
            case StepKind::join: return ~formula_.ended(step.target);
            case StepKind::leave: return ~formula_.full_rounds[step.target];
            case StepKind::lock: {
                const auto [entry, fresh] = locked_.try_emplace(step.target, never);
                if (fresh && stays_locked_[step.target]) {
                    entry->second = locks_.is_locked(step.target);
                }
                return entry->second;
            }
            default: return ~formula_.blaster.literal(step.enabled);
        }
    }

    Literal blocked(StepRef at) {
        const Step& step = problem_[at];
        const Literal waits = formula_.gates.all({goal_, formula_[at].next, held_up(step)});
        // The step is beyond the cut, so nothing else says what it reads.
        for (std::size_t index = 0; step.kind == StepKind::access && index < step.reads.size();
             ++index) {
            if (problem_.cells[step.reads[index].cell].kind != CellKind::ghost) {
                require_final({waits}, step.reads[index]);
            }
        }
        return waits;
    }

    Literal spinning(StepRef sink) {
        const Literal spins = formula_.sat.fresh();
        formula_.sat.add({~spins, formula_[sink].executed});
        for (StepRef at{sink.thread, problem_[sink].target}; at != sink; ++at.step) {
            const Step& step = problem_[at];
            // What a draft has overwritten is gone, and makes no difference to the next run.
            const bool is_draft = is_draft_of(problem_, step, problem_[sink]);
            for (const Read& read : step.reads) {
                if (!is_transient(problem_, read.cell, problem_[sink]) &&
                    (!is_draft || problem_.cells[read.cell].kind == CellKind::alive)) {
                    require_final({spins, formula_[at].on_path}, read);
                }
            }
            if (is_spurious(problem_, step)) {
                formula_.sat.add(
                    {~spins, ~formula_[at].on_path, ~formula_.blaster.literal(step.parameters[0])});
            }
        }
        return spins;
    }

    Formula& formula_;
    const Problem& problem_;
    std::vector<bool> stays_locked_ = may_stay_locked(problem_);
    LocksBefore& locks_;
    CoherenceOrder& coherence_;
    Literal goal_;
    std::unordered_map<CellId, BitVector> final_values_;
    std::unordered_map<std::uint32_t, Literal> locked_;
};

}  // namespace

void encode_deadlock(Formula& formula, LocksBefore& locks, CoherenceOrder& coherence) {
    if (formula.problem.deadlock != none) {
        DeadlockEncoder(formula, locks, coherence).run();
    }
}

}  // namespace plait::encoder
