#include "encoder/analysis/cycles.hpp"

#include <algorithm>

namespace plait::encoder {

Cycles::Cycles(const EventGraph& graph, const Layout& layout) : graph_(graph), layout_(layout) {
    if (empty()) {
        return;
    }
    innermost_.resize(graph.context_limit());
    spans_.resize(graph.context_limit());
    for (const NodeId latch : graph.back_edges()) {
        const ContextId iteration = graph[latch].context;
        innermost_[iteration] = iteration;
    }
    for (ContextId context = 1; context < graph.context_limit(); ++context) {
        if (innermost_[context] == 0) {
            innermost_[context] = innermost_[graph.context(context).parent];
        }
    }
    // An inner loop's latch may lie beyond the outer one's.
    for (const NodeId latch : graph.back_edges()) {
        for (ContextId iteration = graph[latch].context; iteration != 0;
             iteration = innermost(graph.context(iteration).parent)) {
            spans_[iteration].end = std::max(spans_[iteration].end, layout.position(latch));
        }
    }
    for (ThreadId thread = 0; thread < layout.thread_count(); ++thread) {
        std::vector<Position>& horizons = horizons_.emplace_back();
        Position horizon = 0;
        for (const NodeId node : layout.nodes(thread)) {
            if (graph[node].operation.kind == EventKind::header) {
                Span& span = spans_[graph[node].context];
                span.header = layout.position(node);
                horizon = std::max(horizon, span.end);
            }
            horizons.push_back(horizon);
        }
    }
}

Position Cycles::horizon(NodeId node) const {
    return empty() ? 0 : horizons_[graph_[node].thread][layout_.position(node)];
}

bool Cycles::may_lead(NodeId from, NodeId to, Position first, ContextId birth) const {
    for (ContextId iteration = innermost(graph_[from].context);
         iteration != 0 && !graph_.is_within(birth, iteration);
         iteration = innermost(graph_.context(iteration).parent)) {
        const auto [header, end] = spans_[iteration];
        if (first <= header && header <= layout_.position(to) && layout_.position(from) <= end) {
            return true;
        }
    }
    return false;
}

}  // namespace plait::encoder
