#include "runtime/graph/event_graph.hpp"

#include <algorithm>

namespace plait::runtime {

const Edge* Node::edge(std::uint64_t direction) const {
    const auto found = std::ranges::find(edges, direction, &Edge::direction);
    return found != edges.end() ? &*found : nullptr;
}

const GraphObject& EventGraph::object_at(Address address) const {
    return std::prev(objects_.upper_bound(address))->second;
}

bool EventGraph::tolerates(const ByteRange& access) const {
    return !tolerated_.empty() &&
           std::any_of(tolerated_.lower_bound({object_at(access.address).address, 0}),
                       tolerated_.lower_bound({access.address + 1, 0}),
                       [&](const ByteRange& range) { return range.tolerates(access); });
}

std::pair<Bits, Bits> EventGraph::initial_content(const Location& location) const {
    if (location.hidden) {
        return {initial_hidden_.at(location.address), 0};
    }
    Bits value = 0;
    Bits undefined = 0;
    for (Address address = location.address + location.size; address-- > location.address;) {
        const InitialWord& word = initial_words_.at(address / 8);
        value = value << 8 | (word.value >> address % 8 * 8 & 0xff);
        undefined = undefined << 8 | (word.undefined >> address % 8 * 8 & 0xff);
    }
    return {value, undefined};
}

PointKey EventGraph::key_of(NodeId id) const {
    const Node& node = nodes_[id];
    return point_key(contexts_[node.context].key, node.site, node.ordinal);
}

ContextId EventGraph::iteration_of(ContextId context) const {
    while (context != 0 && contexts_[context].kind != ContextKind::iteration) {
        context = contexts_[context].parent;
    }
    return context;
}

bool EventGraph::is_within(ContextId inner, ContextId outer) const {
    // A context is interned after its parent.
    while (inner > outer) {
        inner = contexts_[inner].parent;
    }
    return inner == outer;
}

std::vector<SiteId> EventGraph::call_chain(ContextId context, SiteId site) const {
    return runtime::call_chain(contexts_, context, site);
}

}  // namespace plait::runtime
