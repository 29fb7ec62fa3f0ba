#include "drivers/report/unchecked_orders.hpp"

#include <algorithm>
#include <set>

#include "drivers/findings/source_map.hpp"
#include "runtime/graph/event_graph.hpp"

namespace plait::drivers {
namespace {

bool has_weak_order(const runtime::Node& node, const runtime::Terms& terms) {
    const auto is_weak = [](runtime::MemoryOrder order) {
        return is_atomic(order) && order != runtime::MemoryOrder::seq_cst;
    };
    const runtime::TermId condition = node.operation.condition;
    const bool may_fail = condition != 0 && !terms.is_constant(condition, 1);
    return has_address(node.operation.kind) &&
           (is_weak(node.operation.order) || (may_fail && is_weak(node.operation.failure_order)));
}

}  // namespace

void note_weak_orders(const runtime::EventGraph& graph, const frontend::SiteTable& site_table,
                      std::vector<Omission>& omissions) {
    const SourceMap sites(site_table);
    std::set<runtime::SiteId> seen;
    frontend::SiteTable accesses;
    for (runtime::NodeId id = 1; id < graph.node_limit(); ++id) {
        const runtime::Node& node = graph[id];
        if (has_weak_order(node, graph.terms()) && sites.is_users(node.site) &&
            seen.insert(node.site).second) {
            const CallChain chain = graph.call_chain(node.context, node.site);
            const auto own = std::ranges::find_if(chain, [&](runtime::SiteId site) {
                return sites.is_users(site) && !sites[site].in_system_header;
            });
            accesses.push_back(sites[own != chain.end() ? *own : node.site]);
        }
    }
    if (!accesses.empty()) {
        omissions.push_back(omission_of_weak_orders(accesses));
    }
}

}  // namespace plait::drivers
