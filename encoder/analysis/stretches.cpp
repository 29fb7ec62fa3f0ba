#include "encoder/analysis/stretches.hpp"

#include <utility>

namespace plait::encoder {

Stretches::Stretches(const EventGraph& graph, const Layout& layout, bool counts_on_races)
    : layout_(layout), stretch_(graph.node_limit()) {
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        counts_on_races &= !graph[id].operation.tolerated;
    }
    for (const auto& [location, writes] : graph.locations()) {
        counts_on_races &= location.hidden || !graph.tolerates({location.address, location.size});
    }
    std::uint32_t stretch = 0;
    for (ThreadId thread = 0; counts_on_races && thread < layout.thread_count(); ++thread) {
        for (ContextId latest = 0; const NodeId id : layout.nodes(thread)) {
            const auto& operation = graph[id].operation;
            const bool is_plain =
                (operation.kind == EventKind::load || operation.kind == EventKind::store) &&
                !is_atomic(operation.order) && !operation.hidden;
            // An iteration may run again, so all of it may lie on a path through any part of it.
            const ContextId iteration = graph.iteration_of(graph[id].context);
            stretch += std::exchange(latest, iteration) != iteration ||
                       (!is_plain && runtime::traits_of(operation.kind).is_step);
            stretch_[id] = is_plain ? stretch : 0;
        }
    }
}

bool Stretches::join(NodeId first, NodeId second) const {
    return stretch_[first] != 0 && stretch_[first] == stretch_[second] &&
           layout_.position(first) < layout_.position(second);
}

}  // namespace plait::encoder
