#include "search/cycles/budgets.hpp"

#include <algorithm>
#include <numeric>

#include "encoder/analysis/components.hpp"

namespace plait::search {
namespace {

/// Where values go. The vertices are the terms, and then the cells.
class Flow {
public:
    Flow(const Problem& problem, const Sharing& sharing)
        : problem_(problem),
          sharing_(sharing),
          first_cell_(static_cast<std::uint32_t>(problem.terms.size())),
          users_(first_cell_ + problem.cells.size()),
          escapes_(users_.size()) {
        for (TermId id = 1; id < first_cell_; ++id) {
            for (const TermId child : problem.terms[id].children()) {
                users_[child].push_back(id);
            }
        }
        for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
            for (StepId step = 0; step < problem.threads[thread].size(); ++step) {
                add_step({thread, step});
            }
        }
    }

    std::set<StepRef> budget_tests() const {
        const std::vector<std::uint32_t> components = encoder::strong_components(users_);
        // The vertices that a vertex leads to come before it.
        std::vector<std::uint32_t> order(users_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::uint32_t vertex) { return components[vertex]; });

        std::vector<bool> escapes(users_.size());
        for (const std::uint32_t vertex : order) {
            escapes[components[vertex]] =
                escapes[components[vertex]] || escapes_[vertex] ||
                std::ranges::any_of(users_[vertex],
                                    [&](std::uint32_t user) { return escapes[components[user]]; });
        }
        std::vector<bool> is_counted(users_.size());
        for (const std::uint32_t vertex : order) {
            if (!escapes[components[vertex]] && is_increment(vertex) &&
                is_on_cycle(vertex, components)) {
                is_counted[components[vertex]] = true;
            }
        }
        for (auto vertex = order.rbegin(); vertex != order.rend(); ++vertex) {
            for (const std::uint32_t user : users_[*vertex]) {
                is_counted[components[user]] =
                    is_counted[components[user]] || is_counted[components[*vertex]];
            }
        }

        std::set<StepRef> tests;
        std::ranges::copy_if(branches_, std::inserter(tests, tests.end()), [&](StepRef at) {
            return is_counted[components[problem_[at].selector]];
        });
        return tests;
    }

private:
    void add_step(StepRef at) {
        const Step& step = problem_[at];
        escapes_[step.enabled] = true;
        for (const Read& read : step.reads) {
            users_[first_cell_ + read.cell].push_back(read.variable);
        }
        for (const Write& write : step.writes) {
            users_[write.value].push_back(first_cell_ + write.cell);
            users_[write.condition].push_back(first_cell_ + write.cell);
            escapes_[first_cell_ + write.cell] = sharing_.owner(write.cell) == none;
        }
        for (const Transfer& transfer : step.next) {
            const Step& target = problem_[{at.thread, transfer.target}];
            for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
                users_[transfer.arguments[index]].push_back(target.parameters[index]);
            }
        }
        if (step.next.size() < 2) {
            return;
        }
        // To guess an address or a size would only ever lead to its goal.
        if (step.mirrors_event &&
            (*problem_.graph)[step.node].operation.kind == EventKind::branch) {
            branches_.push_back(at);
        } else {
            escapes_[step.selector] = true;
        }
    }

    bool is_increment(std::uint32_t vertex) const {
        return vertex < first_cell_ && problem_.terms.split_offset(vertex).second != 0;
    }

    bool is_on_cycle(std::uint32_t vertex, const std::vector<std::uint32_t>& components) const {
        return std::ranges::any_of(users_[vertex], [&](std::uint32_t user) {
            return components[user] == components[vertex];
        });
    }

    const Problem& problem_;
    const Sharing& sharing_;
    std::uint32_t first_cell_;
    encoder::Successors users_;
    /// By vertex: something needs its value.
    std::vector<bool> escapes_;
    std::vector<StepRef> branches_;
};

}  // namespace

std::set<StepRef> find_budget_tests(const Problem& problem, const Sharing& sharing) {
    return Flow(problem, sharing).budget_tests();
}

}  // namespace plait::search
