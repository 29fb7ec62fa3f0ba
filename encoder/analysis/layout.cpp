#include "encoder/analysis/layout.hpp"

#include <algorithm>
#include <bitset>

namespace plait::encoder {

namespace {

/// Depth first from `start`, going on to the unvisited successor with the greatest `priority`. Ties
/// go by direction, so that equal threads get equal lines whichever arm a run took first.
void append_postorder(const EventGraph& graph, NodeId start,
                      const std::vector<std::uint32_t>& priority, std::vector<bool>& visited,
                      std::vector<NodeId>& order) {
    std::vector<NodeId> stack;
    for (NodeId next = visited[start] ? 0 : start; next != 0 || !stack.empty();) {
        if (next != 0) {
            visited[next] = true;
            stack.push_back(next);
        } else {
            order.push_back(stack.back());
            stack.pop_back();
        }
        next = 0;
        if (!stack.empty()) {
            std::pair<std::uint32_t, std::uint64_t> best;
            for (const runtime::Edge& edge : graph[stack.back()].edges) {
                const std::pair rank(priority[edge.target], edge.direction);
                if (edge.target != 0 && !visited[edge.target] && (next == 0 || rank > best)) {
                    next = edge.target;
                    best = rank;
                }
            }
        }
    }
}

}  // namespace

Layout::Layout(const EventGraph& graph)
    : threads_(graph.starts().size()), positions_(graph.node_limit(), none) {
    std::vector<std::uint32_t> height(graph.node_limit());
    std::vector<bool> measured(graph.node_limit());
    std::vector<bool> placed(graph.node_limit());
    for (ThreadId thread = 0; thread < threads_.size(); ++thread) {
        const NodeId start = graph.starts()[thread];
        if (start == 0) {
            continue;
        }
        Line& line = threads_[thread];
        append_postorder(graph, start, height, measured, line.nodes);
        for (const NodeId node : line.nodes) {
            if (graph[node].operation.kind == EventKind::end) {
                line.end = node;
                height[node] = static_cast<std::uint32_t>(line.nodes.size());
            }
            for (const runtime::Edge& edge : graph[node].edges) {
                height[node] = std::max(height[node], height[edge.target] + 1);
            }
        }
        line.nodes.clear();
        if (line.end != 0) {
            append_postorder(graph, line.end, height, placed, line.nodes);
        }
        append_postorder(graph, start, height, placed, line.nodes);
        std::ranges::reverse(line.nodes);
        for (Position position = 0; position < line.nodes.size(); ++position) {
            positions_[line.nodes[position]] = position;
        }
        line.successors.resize(line.nodes.size());
        for (const NodeId node : line.nodes) {
            for (const runtime::Edge& edge : graph[node].edges) {
                if (edge.target != 0) {
                    line.successors[positions_[node]].push_back(positions_[edge.target]);
                }
            }
        }
        line.dominators = Dominators(line.successors);
    }
}

bool Layout::may_reach(ThreadId thread, Position from, Position to) const {
    // Arms that exclude each other lie close together; beyond that, looking is not worth its cost.
    constexpr Position horizon = 256;
    if (to - from >= horizon || dominators(thread).dominates(from, to)) {
        return true;
    }
    std::bitset<horizon> reached(1);
    for (Position position = from; position < to; ++position) {
        for (const Position successor : successors(thread, position)) {
            if (reached[position - from] && successor <= to) {
                reached[successor - from] = true;
            }
        }
    }
    return reached[to - from];
}

}  // namespace plait::encoder
