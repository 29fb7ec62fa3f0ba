#include "frontend/ir/graph.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

namespace plait::frontend {
namespace {

using Edges = std::vector<std::vector<unsigned>>;

/// Appends what `root` reaches through nodes not yet seen.
void append_postorder(const Edges& edges, unsigned root, std::vector<bool>& seen,
                      std::vector<unsigned>& order) {
    if (seen[root]) {
        return;
    }
    seen[root] = true;
    std::vector<std::pair<unsigned, std::size_t>> path{{root, edges[root].size()}};
    while (!path.empty()) {
        auto& [node, remaining] = path.back();
        if (remaining == 0) {
            order.push_back(node);
            path.pop_back();
        } else if (const unsigned next = edges[node][--remaining]; !seen[next]) {
            seen[next] = true;
            path.emplace_back(next, edges[next].size());
        }
    }
}

}  // namespace

std::vector<BlockId> reverse_postorder(const Function& function) {
    Edges edges;
    for (const Block& block : function.blocks) {
        edges.push_back(block.terminator.targets);
    }
    std::vector<bool> seen(edges.size());
    std::vector<BlockId> order;
    append_postorder(edges, 0, seen, order);
    std::ranges::reverse(order);
    return order;
}

// The graph is reducible, so one pass over its forward edges is enough.
std::vector<BlockId> immediate_dominators(const Function& function) {
    std::vector<BlockId> dominator(function.blocks.size(), none);
    std::vector<unsigned> depth(function.blocks.size());
    for (const BlockId block : reverse_postorder(function)) {
        BlockId common = block == 0 ? 0 : none;
        for (BlockId other : function.blocks[block].predecessors) {
            if (dominator[other] == none) {
                continue;
            }
            common = common == none ? other : common;
            while (common != other) {
                BlockId& deeper = depth[common] > depth[other] ? common : other;
                deeper = dominator[deeper];
            }
        }
        dominator[block] = common;
        depth[block] = depth[common] + 1;
    }
    return dominator;
}

std::vector<std::vector<VariableId>> live_variables(const Function& function) {
    std::vector<std::vector<BlockId>> readers(function.variables.size());
    std::vector<std::vector<BlockId>> writers(function.variables.size());
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
        const auto read = [&](const Value& value) {
            if (value.is_variable() &&
                (writers[value.id].empty() || writers[value.id].back() != block)) {
                readers[value.id].push_back(block);
            }
        };
        for (const Instruction& instruction : function.blocks[block].instructions) {
            std::ranges::for_each(instruction.operands, read);
            for (const VariableId written : {instruction.result, instruction.found}) {
                if (written != none) {
                    writers[written].push_back(block);
                }
            }
        }
        read(function.blocks[block].terminator.value);
    }

    std::vector<std::vector<VariableId>> live(function.blocks.size());
    std::vector<VariableId> writes(function.blocks.size(), none);
    for (VariableId variable = 0; variable < function.variables.size(); ++variable) {
        for (const BlockId block : writers[variable]) {
            writes[block] = variable;
        }
        for (std::vector<BlockId>& pending = readers[variable]; !pending.empty();) {
            const BlockId block = pending.back();
            pending.pop_back();
            if (!live[block].empty() && live[block].back() == variable) {
                continue;
            }
            live[block].push_back(variable);
            std::ranges::copy_if(function.blocks[block].predecessors, std::back_inserter(pending),
                                 [&](BlockId earlier) { return writes[earlier] != variable; });
        }
    }
    return live;
}

std::vector<bool> doomed_blocks(const Function& function) {
    std::vector<bool> doomed(function.blocks.size());
    std::vector<BlockId> order = reverse_postorder(function);
    std::ranges::reverse(order);
    for (const BlockId block : order) {
        const Terminator& end = function.blocks[block].terminator;
        doomed[block] = end.kind != Terminator::Kind::give_back &&
                        end.kind != Terminator::Kind::stop &&
                        std::ranges::all_of(end.targets, [&](BlockId to) { return doomed[to]; });
    }
    return doomed;
}

std::vector<std::vector<unsigned>> cyclic_components(
    const std::vector<unsigned>& nodes,
    const std::function<const std::vector<unsigned>&(unsigned)>& successors) {
    std::unordered_map<unsigned, unsigned> index;
    for (const unsigned node : nodes) {
        index.emplace(node, index.size());
    }
    Edges forward(nodes.size());
    Edges backward(nodes.size());
    for (unsigned from = 0; from < nodes.size(); ++from) {
        for (const unsigned successor : successors(nodes[from])) {
            if (const auto to = index.find(successor); to != index.end()) {
                forward[from].push_back(to->second);
                backward[to->second].push_back(from);
            }
        }
    }

    // Kosaraju: in reverse finishing order, what reaches a node and is unclaimed is its component.
    std::vector<bool> seen(nodes.size());
    std::vector<unsigned> order;
    for (unsigned node = 0; node < nodes.size(); ++node) {
        append_postorder(forward, node, seen, order);
    }
    std::ranges::reverse(order);
    seen.assign(nodes.size(), false);
    std::vector<std::vector<unsigned>> components;
    for (const unsigned root : order) {
        std::vector<unsigned> members;
        append_postorder(backward, root, seen, members);
        if (members.size() > 1 ||
            (!members.empty() && std::ranges::count(forward[root], root) > 0)) {
            for (unsigned& member : members) {
                member = nodes[member];
            }
            std::ranges::sort(members);
            components.push_back(std::move(members));
        }
    }
    return components;
}

}  // namespace plait::frontend
