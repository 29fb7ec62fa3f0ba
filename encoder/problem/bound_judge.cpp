#include "encoder/problem/bound_judge.hpp"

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
                visit(context);
            }
            exits >>= 1;
        }
    }
}

void BoundJudge::note_open_branch(NodeId node) {
    for_each_decided_loop(node, [this](const Context& iteration) {
        loops_[{iteration.parent, iteration.site}].has_open_exit = true;
    });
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
    for_each_decided_loop(node, [&](const Context& iteration) {
        if (iteration.index + 1 >= unroll_) {
            loops_[{iteration.parent, iteration.site}].iterations[iteration.index].tests +=
                hash_inputs(graph_[node].operation.subject, depth);
        }
    });
}

void BoundJudge::note_latch(NodeId node) {
    const Context& iteration = graph_.context(graph_[node].context);
    if (iteration.index >= unroll_ && translate_(graph_[node].operation.subject) == Terms::no) {
        loops_[{iteration.parent, iteration.site}].iterations[iteration.index].keeps_locals = true;
    }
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
    // As in `while (running)` where nobody clears the flag: the exit is one in name only.
    const bool goes_nowhere = iteration(last.index).keeps_locals &&
                              iteration(last.index).tests == iteration(last.index - 1).tests;
    // Each iteration with a goal in it may cost a round of solving, so those have a limit too.
    constexpr std::uint64_t most_open_iterations = 2048;
    return found->second.has_open_exit || goes_nowhere ||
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
