#include "encoder/problem/value_sets.hpp"

#include "encoder/analysis/components.hpp"
#include "encoder/problem/set_arithmetic.hpp"

namespace plait::encoder {

namespace {

/// The flow of values through a problem. Its vertices are the terms, and then the cells.
class ValueFlow {
public:
    explicit ValueFlow(const Problem& problem)
        : problem_(problem),
          first_cell_(static_cast<std::uint32_t>(problem.terms.size())),
          sources_(first_cell_ + problem.cells.size()),
          own_(sources_.size(), SetArithmetic::empty),
          values_(sources_.size(), SetArithmetic::empty),
          sure_stores_(problem.cells.size()),
          budget_(4'000'000 + 10 * sources_.size()) {
        for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
            add_writes(thread);
        }
        for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
            for (StepId id = 0; id < problem.threads[thread].size(); ++id) {
                add_variables({thread, id});
            }
        }
        solve();
    }

    /// False only if no value of its selector makes the branch take this transfer.
    bool may_take(const Step& branch, const Transfer& transfer) const {
        const Set set = values_[branch.selector];
        if (set == SetArithmetic::anything || set == SetArithmetic::empty) {
            return true;
        }
        if (&transfer != &branch.next.back()) {
            return std::ranges::binary_search(sets_[set], transfer.value);
        }
        return std::ranges::any_of(sets_[set], [&](Bits value) {
            return std::ranges::find(branch.next, value, &Transfer::value) >= branch.next.end() - 1;
        });
    }

private:
    using Set = SetArithmetic::Set;

    void add_writes(ThreadId thread) {
        constexpr std::size_t most_sure_stores = 8;
        StepId furthest = 0;
        for (StepId id = 0; id < problem_.threads[thread].size(); ++id) {
            const Step& step = problem_[{thread, id}];
            for (const Write& write : step.writes) {
                sources_[first_cell_ + write.cell].push_back(write.value);
                Few<StepRef>& sure = sure_stores_[write.cell];
                if (furthest <= id && write.condition == Terms::yes &&
                    sure.size() < most_sure_stores &&
                    (sure.empty() || sure.back().thread != thread)) {
                    sure.push_back({thread, id});
                }
            }
            for (const Transfer& transfer : step.next) {
                furthest = std::max(furthest, transfer.target);
            }
        }
    }

    bool may_find_initial(StepRef at, CellId cell) const {
        return std::ranges::none_of(sure_stores_[cell], [&](StepRef store) {
            return store.thread == at.thread
                       ? store.step < at.step
                       : problem_.order->precedes(problem_[store].node, problem_[at].node);
        });
    }

    void add_variables(StepRef at) {
        const Step& step = problem_[at];
        for (const Read& read : step.reads) {
            sources_[read.variable].push_back(first_cell_ + read.cell);
            if (may_find_initial(at, read.cell)) {
                own_[read.variable] = sets_.of({problem_.cells[read.cell].initial});
            }
        }
        // A function's result has the values of its rows only for as long as slicing keeps the goal
        // for a new row, and it will not if nothing depends on the result any more.
        if (step.guards != 0) {
            own_[step.guards] = SetArithmetic::anything;
        }
        if (step.kind == StepKind::choice) {
            own_[step.parameters[0]] = SetArithmetic::anything;
        }
        for (const Transfer& transfer : step.next) {
            const Step& target = problem_[{at.thread, transfer.target}];
            for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
                sources_[target.parameters[index]].push_back(transfer.arguments[index]);
            }
        }
        if (step.next.size() > 1) {
            selectors_.push_back(step.selector);
        }
    }

    /// Those that a branch depends on.
    std::vector<std::uint32_t> find_relevant_vertices() {
        std::vector<std::uint32_t> relevant;
        std::vector<bool> is_seen(sources_.size());
        for (std::vector<std::uint32_t> pending = selectors_; !pending.empty();) {
            const std::uint32_t vertex = pending.back();
            pending.pop_back();
            if (is_seen[vertex]) {
                continue;
            }
            is_seen[vertex] = true;
            relevant.push_back(vertex);
            if (vertex < first_cell_) {
                std::ranges::copy(problem_.terms[vertex].children(),
                                  std::back_inserter(sources_[vertex]));
            }
            pending.insert(pending.end(), sources_[vertex].begin(), sources_[vertex].end());
        }
        return relevant;
    }

    void solve() {
        std::vector<std::uint32_t> vertices = find_relevant_vertices();
        component_ = strong_components(sources_);
        // Within a component, the operands of a term still come before it.
        std::ranges::sort(vertices, {}, [this](std::uint32_t vertex) {
            return std::pair(component_[vertex], vertex);
        });
        for (auto first = vertices.begin(); first != vertices.end();) {
            const auto end = std::find_if(first, vertices.end(), [&](std::uint32_t vertex) {
                return component_[vertex] != component_[*first];
            });
            if (end - first == 1) {
                update(*first);
            } else {
                solve_cycle({first, end});
            }
            first = end;
        }
    }

    /// True if the vertex has other values than before.
    bool update(std::uint32_t vertex) {
        const Set before = values_[vertex];
        values_[vertex] = sets_.work() > budget_ ? SetArithmetic::anything : compute(vertex);
        return values_[vertex] != before;
    }

    Set compute(std::uint32_t vertex) {
        if (vertex < first_cell_ && problem_.terms[vertex].op != Operator::variable) {
            const runtime::Term& term = problem_.terms[vertex];
            const auto& [first, second, third] = term.operands;
            return term.op == Operator::constant
                       ? sets_.of({term.constant})
                       : sets_.apply(problem_.terms, term,
                                     {values_[first], values_[second], values_[third]});
        }
        std::vector<Set> parts{own_[vertex]};
        for (const std::uint32_t source : sources_[vertex]) {
            parts.push_back(values_[source]);
        }
        return sets_.unite(std::move(parts));
    }

    /// After round k the cells have the values of all chains of k of the cycle's stores.
    void solve_cycle(std::span<const std::uint32_t> vertices) {
        constexpr std::uint64_t trial_rounds = 8;
        const auto first_cell = std::ranges::lower_bound(vertices, first_cell_);
        const std::span terms(vertices.begin(), first_cell);
        const std::span cells(first_cell, vertices.end());
        std::uint64_t stores = 0;
        for (const std::uint32_t cell : cells) {
            stores += std::ranges::count(sources_[cell], component_[cell],
                                         [this](TermId value) { return component_[value]; });
        }
        const bool is_hopeless =
            stores >= SetArithmetic::largest || sets_.work() + stores * vertices.size() > budget_;
        for (std::uint64_t round = 0; round <= stores; ++round) {
            bool grew = round == 0;
            for (const std::uint32_t cell : cells) {
                if (is_hopeless && round == trial_rounds) {
                    own_[cell] = SetArithmetic::anything;
                }
                grew |= update(cell);
            }
            if (!grew) {
                return;
            }
            for (const TermId term : terms) {
                update(term);
            }
        }
    }

    const Problem& problem_;
    std::uint32_t first_cell_;
    SetArithmetic sets_;
    /// By vertex: where its values come from, those that it has besides, and all that it has.
    Successors sources_;
    std::vector<Set> own_;
    std::vector<Set> values_;
    std::vector<std::uint32_t> component_;
    /// By cell: stores that every path through their thread makes.
    std::vector<Few<StepRef>> sure_stores_;
    std::vector<TermId> selectors_;
    std::uint64_t budget_;
};

}  // namespace

bool cut_off_impossible_goals(Problem& problem) {
    const ValueFlow flow(problem);
    bool has_cut = false;
    for (std::vector<Step>& steps : problem.threads) {
        // Slicing can lead several transfers to one goal.
        std::vector<std::uint32_t> ways_in(steps.size());
        for (const Step& step : steps) {
            for (const Transfer& transfer : step.next) {
                ++ways_in[transfer.target];
            }
        }
        for (Step& step : steps) {
            if (step.next.size() < 2 || step.guards != 0) {
                continue;
            }
            Few<Transfer> kept;
            for (const Transfer& transfer : step.next) {
                if (steps[transfer.target].kind != StepKind::goal ||
                    flow.may_take(step, transfer)) {
                    kept.push_back(transfer);
                } else if (--ways_in[transfer.target] == 0) {
                    // Nothing needs a merge without parameters.
                    steps[transfer.target] = {.kind = StepKind::merge, .node = step.node};
                    has_cut = true;
                }
            }
            step.next = std::move(kept);
        }
    }
    return has_cut;
}

}  // namespace plait::encoder
