#include "encoder/analysis/barrier_rounds.hpp"

#include <memory>

namespace plait::encoder {

namespace {

/// How often a thread has waited at each barrier; `none` where that depends on the path.
using Waits = std::map<Address, std::uint32_t>;
using SharedWaits = std::shared_ptr<const Waits>;

SharedWaits agreed(const SharedWaits& first, const SharedWaits& second) {
    if (!first || first == second) {
        return second;
    }
    Waits waits = *first;
    waits.insert(second->begin(), second->end());
    for (auto& [barrier, count] : waits) {
        if (!first->contains(barrier) || !second->contains(barrier) ||
            second->at(barrier) != count) {
            count = none;
        }
    }
    return std::make_shared<const Waits>(std::move(waits));
}

struct Arrival {
    NodeId node;
    std::uint32_t ordinal;
};

void add_arrivals(const EventGraph& graph, const Layout& layout, ThreadId thread,
                  std::map<Address, std::vector<Arrival>>& arrivals) {
    const std::vector<NodeId>& nodes = layout.nodes(thread);
    std::vector<SharedWaits> before(nodes.size() + 1);
    before[0] = std::make_shared<const Waits>();
    for (Position position = 0; position < nodes.size(); ++position) {
        SharedWaits waits = std::move(before[position]);
        if (const Node& node = graph[nodes[position]];
            node.operation.kind == EventKind::barrier_arrive) {
            Waits after = *waits;
            std::uint32_t& count = after[node.addresses[0]];
            arrivals[node.addresses[0]].push_back({nodes[position], count});
            count += count != none;
            waits = std::make_shared<const Waits>(std::move(after));
        }
        for (const Position successor : layout.successors(thread, position)) {
            before[successor] = agreed(before[successor], waits);
        }
    }
}

bool has_static_rounds(const EventGraph& graph, Address barrier,
                       const std::vector<Arrival>& arrivals) {
    const std::uint32_t count = graph[arrivals[0].node].operation.barrier_count;
    std::set<ThreadId> threads;
    for (const auto& [node, ordinal] : arrivals) {
        if (ordinal == none || graph[node].operation.barrier_count != count) {
            return false;
        }
        threads.insert(graph[node].thread);
    }
    const Bits initial = graph.initial_content({true, barrier, sizeof(Bits)}).first;
    return threads.size() <= count && initial % runtime::barrier_round == 0;
}

}  // namespace

BarrierRounds::BarrierRounds(const EventGraph& graph, const Layout& layout,
                             std::set<Address> excluded) {
    bool any = false;
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        const auto& operation = graph[id].operation;
        any |= operation.kind == EventKind::barrier_arrive;
        // The memory of a barrier may serve as something else at another time.
        if (operation.hidden && !is_at_barrier(operation.kind)) {
            excluded.insert(graph[id].addresses.begin(), graph[id].addresses.end());
        }
    }
    std::map<Address, std::vector<Arrival>> arrivals;
    for (ThreadId thread = 0; any && thread < layout.thread_count(); ++thread) {
        add_arrivals(graph, layout, thread, arrivals);
    }
    for (const auto& [barrier, waits] : arrivals) {
        if (excluded.contains(barrier) || !has_static_rounds(graph, barrier, waits)) {
            continue;
        }
        const auto first = static_cast<std::uint32_t>(rounds_.size());
        for (const auto& [node, ordinal] : waits) {
            const std::uint32_t round = first + ordinal;
            if (round >= rounds_.size()) {
                rounds_.resize(round + 1, {barrier, graph[node].operation.barrier_count, {}});
            }
            rounds_[round].arrivals[graph[node].thread].push_back(node);
            round_of_[node] = round;
            // The departure follows at once.
            round_of_[graph[node].edges[0].target] = round;
        }
    }
}

std::uint32_t BarrierRounds::round_of(NodeId node) const {
    const auto found = round_of_.find(node);
    return found != round_of_.end() ? found->second : none;
}

}  // namespace plait::encoder
