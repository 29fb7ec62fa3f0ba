#include "encoder/analysis/stretches.hpp"

namespace plait::encoder {

Stretches::Stretches(const EventGraph& graph, const Layout& layout, bool counts_on_races)
    : graph_(graph), layout_(layout), stretch_(graph.node_limit()) {
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        counts_on_races &= !graph[id].operation.tolerated;
    }
    for (const auto& [location, writes] : graph.locations()) {
        counts_on_races &= location.hidden || !graph.tolerates({location.address, location.size});
    }
    std::uint32_t stretch = 0;
    for (ThreadId thread = 0; counts_on_races && thread < layout.thread_count(); ++thread) {
        for (const NodeId id : layout.nodes(thread)) {
            const auto& operation = graph[id].operation;
            const bool is_plain =
                (operation.kind == EventKind::load || operation.kind == EventKind::store) &&
                !is_atomic(operation.order) && !operation.hidden;
            stretch += !is_plain && runtime::traits_of(operation.kind).is_step;
            stretch_[id] = is_plain ? stretch : 0;
        }
    }
}

/// An iteration may run again, after all that it does later.
bool Stretches::join(NodeId first, NodeId second) const {
    const ContextId iteration = graph_.iteration_of(graph_[second].context);
    return stretch_[first] != 0 && stretch_[first] == stretch_[second] &&
           layout_.position(first) < layout_.position(second) &&
           (iteration == 0 || graph_.is_within(graph_[first].context, iteration));
}

}  // namespace plait::encoder
