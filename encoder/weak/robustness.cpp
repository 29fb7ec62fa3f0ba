#include "encoder/weak/robustness.hpp"

#include <algorithm>
#include <set>

#include "encoder/analysis/components.hpp"

namespace plait::encoder {

namespace {

/// The loose cells of one component.
struct LooseCells {
    unsigned count = 0;
    bool are_seq_cst = true;
    bool may_lag = false;
    bool has_mixed = false;
};

bool synchronises_fully(const Problem& problem, const Step& step, CellKind kind) {
    if (kind == CellKind::mutex) {
        return (*problem.graph)[step.node].operation.kind != EventKind::try_lock;
    }
    return kind != CellKind::alive && step.footprint.reads && step.footprint.writes == Terms::yes &&
           is_acquire(step.order) && is_release(step.order);
}

void add_if_loose(const Problem& problem, CellKind kind, const Contention& contention,
                  LooseCells& loose) {
    bool is_loose = false;
    bool is_seq_cst = kind == CellKind::data;
    bool may_lag = false;
    for (const Contender& contender : contention.contenders) {
        const Step& step = problem[contender.step];
        is_loose |= !synchronises_fully(problem, step, kind);
        is_seq_cst &=
            step.order == MemoryOrder::seq_cst &&
            (step.footprint.writes == Terms::yes || step.failure_order == MemoryOrder::seq_cst);
        may_lag |= kind != CellKind::alive && (*problem.graph)[step.node].operation.may_lag;
    }
    loose.has_mixed |= contention.is_mixed;
    if (is_loose) {
        ++loose.count;
        loose.are_seq_cst &= is_seq_cst;
        loose.may_lag |= may_lag;
    }
}

}  // namespace

class Robustness::Graph {
public:
    Graph(const Robustness& owner, const Problem& problem, std::uint32_t first_round,
          std::uint32_t size)
        : owner_(owner), problem_(problem), first_round_(first_round), successors_(size) {}

    void add_contender(CellId cell, StepRef at) {
        successors_[cell].push_back(owner_.vertex_of(at));
        add(at, cell);
        if (!problem_[at].loads()) {
            stores_.insert(at);
        }
    }

    /// After the contenders.
    void add_step(StepRef at) {
        const Step& step = problem_[at];
        for (const Transfer& transfer : step.next) {
            add(at, owner_.vertex_of({at.thread, transfer.target}));
        }
        const auto has_started = [&] { return !problem_.threads[step.target].empty(); };
        if (step.kind == StepKind::create && has_started()) {
            add(at, owner_.vertex_of({step.target, 0}));
        } else if (step.kind == StepKind::join && has_started()) {
            add({step.target, static_cast<StepId>(problem_.threads[step.target].size() - 1)},
                owner_.vertex_of(at));
        } else if (step.kind == StepKind::arrive) {
            add(at, first_round_ + step.target);
        } else if (step.kind == StepKind::leave) {
            successors_[first_round_ + step.target].push_back(owner_.vertex_of(at));
        } else if (step.footprint.round != 0) {
            add_contender(step.footprint.first_cell, at);
        } else if (step.kind == StepKind::stutter &&
                   stores_.lower_bound({at.thread, step.target}) != stores_.lower_bound(at)) {
            // Only an interleaving is sure not to miss an iteration that stored what was there.
            add(at, owner_.vertex_of({at.thread, step.target}));
        }
    }

    const Successors& successors() const { return successors_; }

private:
    void add(StepRef from, std::uint32_t to) { successors_[owner_.vertex_of(from)].push_back(to); }

    const Robustness& owner_;
    const Problem& problem_;
    std::uint32_t first_round_;
    Successors successors_;
    std::set<StepRef> stores_;
};

Robustness::Robustness(const Problem& problem, const MemoryMap& memory,
                       const std::map<CellId, Contention>& contention, bool is_wanted) {
    const auto first_round = static_cast<std::uint32_t>(memory.size());
    auto size = static_cast<std::uint32_t>(first_round + problem.rounds().size());
    for (const std::vector<Step>& steps : problem.threads) {
        first_steps_.push_back(size);
        size += static_cast<std::uint32_t>(steps.size());
    }
    Graph graph(*this, problem, first_round, size);
    for (const auto& [cell, each] : contention) {
        for (const Contender& contender : each.contenders) {
            graph.add_contender(cell, contender.step);
        }
    }
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (StepId step = 0; step < problem.threads[thread].size(); ++step) {
            graph.add_step({thread, step});
        }
    }
    components_ = strong_components(graph.successors());

    std::map<std::uint32_t, LooseCells> loose_cells;
    for (const auto& [cell, each] : contention) {
        // Cells that all contenders take together count once.
        const CellKind kind = memory[cell].kind;
        if (kind != CellKind::data || each.is_mixed ||
            problem[each.contenders[0].step].footprint.first_cell == cell) {
            add_if_loose(problem, kind, each, loose_cells[components_[cell]]);
        }
    }
    is_fragile_.assign(size, !is_wanted);
    for (const auto& [component, loose] : loose_cells) {
        is_fragile_[component] = (loose.count > 1 && !loose.are_seq_cst && loose.may_lag) ||
                                 (!is_wanted && !loose.has_mixed);
    }
}

}  // namespace plait::encoder
