#include "encoder/analysis/lent_objects.hpp"

#include <algorithm>
#include <iterator>

namespace plait::encoder {

std::set<Address> find_lent_objects(const EventGraph& graph, const Targets& targets,
                                    const std::set<NodeId>& varying) {
    std::set<Address> lent;
    std::set<Address> keys;
    std::set<const runtime::GraphObject*> born;
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        const auto& operation = graph[id].operation;
        if (operation.hidden) {
            std::ranges::copy(targets.of(id), std::inserter(keys, keys.end()));
        }
        if (operation.kind != EventKind::free && (operation.size == 0 || operation.hidden)) {
            continue;
        }
        // A constant base comes straight from where the object began.
        const Bits base = graph.terms().split_offset(operation.subject).second;
        for (const Address address : targets.of(id)) {
            const runtime::GraphObject& object = graph.object_at(address);
            if (object.birth == 0) {
                continue;
            }
            born.insert(&object);
            const bool is_indexed = base - object.address <= object.size;
            if (object.owner != graph[id].thread || (varying.contains(id) && !is_indexed)) {
                lent.insert(object.address);
            }
        }
    }
    for (const runtime::GraphObject* object : born) {
        if (keys.lower_bound(object->address) != keys.lower_bound(object->address + object->size)) {
            lent.insert(object->address);
        }
    }
    return lent;
}

}  // namespace plait::encoder
