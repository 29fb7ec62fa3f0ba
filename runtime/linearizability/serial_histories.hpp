#pragma once

#include <cstdint>
#include <vector>

#include "runtime/linearizability/plan.hpp"

namespace plait::linearizability {

/// What the calls do when they are made one at a time: a tree whose root, node 0, is the new
/// structure. A call may have several results, if the code makes choices.
struct SerialHistories {
    struct Edge {
        CallId call;
        std::uint32_t target;
        std::int64_t result;
    };

    struct Node {
        std::vector<Edge> edges;
        /// The calls that may block here for good.
        std::vector<CallId> waiting;
    };

    std::vector<Node> nodes = std::vector<Node>(1);

    /// The node after this return, which is added if it is new.
    std::uint32_t extend(std::uint32_t node, CallId call, std::int64_t result) {
        for (const Edge& edge : nodes[node].edges) {
            if (edge.call == call && edge.result == result) {
                return edge.target;
            }
        }
        const auto target = static_cast<std::uint32_t>(nodes.size());
        nodes[node].edges.push_back({call, target, result});
        nodes.emplace_back();
        return target;
    }
};

}  // namespace plait::linearizability
