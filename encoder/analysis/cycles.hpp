#pragma once

#include <vector>

#include "encoder/analysis/layout.hpp"

namespace plait::encoder {

/// The iterations that a back edge of the graph leads round. Within one, a node that is later in
/// its thread's line may run before an earlier one.
class Cycles {
public:
    Cycles(const EventGraph& graph, const Layout& layout);

    bool empty() const { return graph_.back_edges().empty(); }
    bool repeats(ContextId iteration) const { return innermost(iteration) == iteration; }
    /// Whether the node is in such an iteration.
    bool contain(NodeId node) const { return innermost(graph_[node].context) != 0; }
    /// No node beyond this position can run before `node`, which is of the same thread.
    Position horizon(NodeId node) const;
    /// Whether a back edge may lead from `from` to `to` and stay at or beyond `first`. Iterations
    /// that hold `birth` do not count, since what is born in them begins anew with each lap.
    bool may_lead(NodeId from, NodeId to, Position first, ContextId birth) const;

private:
    struct Span {
        Position header = none;
        Position end = 0;
    };

    ContextId innermost(ContextId context) const { return empty() ? 0 : innermost_[context]; }

    const EventGraph& graph_;
    const Layout& layout_;
    /// By context.
    std::vector<ContextId> innermost_;
    std::vector<Span> spans_;
    /// By thread and position.
    std::vector<std::vector<Position>> horizons_;
};

}  // namespace plait::encoder
