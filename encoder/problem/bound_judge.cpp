#include "encoder/problem/bound_judge.hpp"

#include <algorithm>

namespace plait::encoder {

using runtime::Context;
using runtime::mix;

BoundJudge::BoundJudge(const EventGraph& graph, Translator& translate, std::uint32_t unroll)
    : graph_(graph),
      translate_(translate),
      unroll_(unroll),
      has_open_branch_(graph.context_limit()) {}

template <class Visit>
void BoundJudge::for_each_decided_loop(NodeId node, Visit visit) {
    const auto& operation = graph_[node].operation;
    unsigned exits = operation.loop_exits;
    for (ContextId id = graph_[node].context; id != 0 && exits != 0;
         id = graph_.context(id).parent) {
        if (const Context& context = graph_.context(id);
            context.kind == runtime::ContextKind::iteration) {
            if ((exits & 1) != 0) {
                visit(id, context);
            }
            exits >>= 1;
        }
    }
}

void BoundJudge::note_open_branch(NodeId node) {
    for_each_decided_loop(node, [this](ContextId id, const Context& iteration) {
        loops_[{iteration.parent, iteration.site}].has_open_exit = true;
        if (ContextId& longest = longest_[iteration.site];
            iteration.index > graph_.context(longest).index) {
            longest = id;
        }
    });
    open_contexts_around(node);
}

void BoundJudge::open_contexts_around(NodeId node) {
    for (ContextId id = graph_[node].context; id != 0 && !has_open_branch_[id];
         id = graph_.context(id).parent) {
        has_open_branch_[id] = true;
    }
}

std::uint64_t BoundJudge::hash_inputs(TermId id, unsigned depth) {
    const runtime::Term& term = graph_.terms()[id];
    std::uint64_t hash = translate_(id);
    if (term.op == Operator::variable && !graph_[term.operands[0]].addresses.empty()) {
        hash = mix(hash, graph_[term.operands[0]].addresses[0]);
    }
    for (std::size_t index = 0; depth > 0 && index < term.children().size(); ++index) {
        hash = mix(hash, hash_inputs(term.operands[index], depth - 1));
    }
    return hash;
}

void BoundJudge::note_folded_branch(NodeId node) {
    constexpr unsigned depth = 4;
    for_each_decided_loop(node, [&](ContextId, const Context& iteration) {
        if (iteration.index >= unroll_ / 2) {
            loops_[{iteration.parent, iteration.site}].iterations[iteration.index].tests +=
                hash_inputs(graph_[node].operation.subject, depth);
        }
    });
}

void BoundJudge::note_header(NodeId node) {
    const Context& iteration = graph_.context(graph_[node].context);
    loops_[{iteration.parent, iteration.site}].has_open_exit = true;
    open_contexts_around(node);
}

void BoundJudge::note_latch(NodeId node) {
    const Context& iteration = graph_.context(graph_[node].context);
    if (translate_(graph_[node].operation.subject) != Terms::no) {
        if (graph_.has_lingered(node)) {
            loops_[{iteration.parent, iteration.site}].lingers = true;
        }
        return;
    }
    Loop& loop = loops_[{iteration.parent, iteration.site}];
    loop.busy_laps += graph_[node].edge(1) != nullptr;
    if (iteration.index >= unroll_) {
        loop.iterations[iteration.index].keeps_locals = true;
    }
}

/// Whether the later exit tests, up to this iteration, have read only what the earlier ones did.
bool BoundJudge::repeats_tests(const Context& last) const {
    const auto found = loops_.find({last.parent, last.site});
    if (found == loops_.end()) {
        return true;
    }
    const std::uint64_t middle = (unroll_ / 2 + last.index) / 2;
    std::set<std::uint64_t> seen;
    return std::ranges::none_of(found->second.iterations, [&](const auto& entry) {
        return seen.insert(entry.second.tests).second && entry.first > middle;
    });
}

/// This is a guess, so the bound is still raised for the solver, which takes no cycles.
void BoundJudge::note_raise(const runtime::Cut& cut) {
    if (cut.reason == runtime::CutReason::loop && cut.circles &&
        repeats_tests(graph_.context(cut.context)) && !walks_memory(cut.context)) {
        circling_.insert(cut.site);
    }
}

std::set<runtime::SiteId> BoundJudge::busy_waits() const {
    // A retry that has failed once may well be bounded, and then both provers can take it.
    constexpr unsigned least_laps = 2;
    std::set<runtime::SiteId> sites = circling_;
    for (const auto& [name, loop] : loops_) {
        if (loop.has_open_exit &&
            (loop.lingers || loop.busy_laps >= (graph_.back_edges().empty() ? least_laps : 1))) {
            sites.insert(name.second);
        }
    }
    // Once the solver is out, there is little reason to unroll a loop that stays in one place.
    for (const auto& [site, longest] : longest_) {
        if (!graph_.back_edges().empty() && graph_.context(longest).index > least_laps &&
            !walks_memory(longest, 1)) {
            sites.insert(site);
        }
    }
    return sites;
}

ContextId BoundJudge::longest() const {
    ContextId result = 0;
    for (const auto& [site, longest] : longest_) {
        result = graph_.context(longest).index > graph_.context(result).index ? longest : result;
    }
    return result;
}

/// Whether the iteration, and most before it, were the first to access some memory that is older
/// than the loop.
/// Such a loop does not wait, and must run out of memory to walk. With a `slack` of 1 the iteration
/// itself may be the last, which only finds the exit.
bool BoundJudge::walks_memory(ContextId cut, std::uint64_t slack) const {
    const Context& last = graph_.context(cut);
    // By context: the iteration of this loop that it is in.
    std::vector<ContextId> iteration_of(graph_.context_limit());
    for (ContextId id = last.parent + 1; id < graph_.context_limit(); ++id) {
        const Context& context = graph_.context(id);
        const bool is_iteration = context.parent == last.parent && context.site == last.site;
        iteration_of[id] = is_iteration ? id : iteration_of[context.parent];
    }
    std::map<Address, std::uint64_t> first_visits;
    for (NodeId id = 1; id < graph_.node_limit(); ++id) {
        const Node& node = graph_[id];
        const ContextId iteration = iteration_of[node.context];
        if (iteration == 0 || node.operation.size == 0 || node.operation.hidden) {
            continue;
        }
        const std::uint64_t index = graph_.context(iteration).index;
        for (const Address address : node.addresses) {
            if (iteration_of[graph_.object_at(address).birth] == 0) {
                std::uint64_t& first = first_visits.try_emplace(address, index).first->second;
                first = std::min(first, index);
            }
        }
    }
    std::set<std::uint64_t> explorers;
    for (const auto& [address, index] : first_visits) {
        explorers.insert(index);
    }
    return explorers.lower_bound(last.index - slack) != explorers.upper_bound(last.index) &&
           2 * explorers.size() > last.index + 1;
}

bool BoundJudge::loop_must_stand(ContextId cut) const {
    const Context& last = graph_.context(cut);
    const auto found = loops_.find({last.parent, last.site});
    if (found == loops_.end()) {
        return false;
    }
    const auto iteration = [&](std::uint64_t index) {
        const auto entry = found->second.iterations.find(index);
        return entry != found->second.iterations.end() ? entry->second : Iteration{};
    };
    // Each iteration with a goal in it may cost a round of solving, so those have a limit too. And
    // a loop whose locals keep changing may yet go round in a circle.
    constexpr std::uint64_t most_open_iterations = 2048;
    // As in `while (running)` where nobody clears the flag: the exit is one in name only.
    const bool goes_nowhere =
        (iteration(last.index).keeps_locals || last.index >= most_open_iterations) &&
        std::ranges::any_of(found->second.iterations, [&](const auto& earlier) {
            return earlier.first < last.index &&
                   earlier.second.tests == iteration(last.index).tests;
        });

    return (found->second.has_open_exit && !walks_memory(cut)) || goes_nowhere ||
           (has_open_branch_[cut] && last.index >= most_open_iterations);
}

bool BoundJudge::must_stand(const runtime::Cut& cut) const {
    if (cut.reason == runtime::CutReason::loop) {
        return loop_must_stand(cut.context);
    }
    if (cut.reason != runtime::CutReason::recursion) {
        return true;
    }
    for (ContextId id = cut.context; id != 0; id = graph_.context(id).parent) {
        if (graph_.context(id).site == cut.site && has_open_branch_[id]) {
            return true;
        }
    }
    return false;
}

}  // namespace plait::encoder
