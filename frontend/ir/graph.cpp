#include "frontend/ir/graph.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace plait::frontend {
namespace {

/// The form in which LLVM's graph algorithms walk a graph.
struct SearchNode {
    unsigned id = none;
    std::vector<const SearchNode*> successors;
};

}  // namespace
}  // namespace plait::frontend

template <>
struct llvm::GraphTraits<const plait::frontend::SearchNode*> {
    using NodeRef = const plait::frontend::SearchNode*;
    using ChildIteratorType = std::vector<NodeRef>::const_reverse_iterator;

    // NOLINTNEXTLINE(readability-identifier-naming): LLVM looks this name up.
    static NodeRef getEntryNode(NodeRef node) { return node; }
    /// Backwards, so that reverse postorder has a node's first successor first.
    static ChildIteratorType child_begin(NodeRef node) { return node->successors.rbegin(); }
    static ChildIteratorType child_end(NodeRef node) { return node->successors.rend(); }
};

namespace plait::frontend {

std::vector<BlockId> reverse_postorder(const Function& function) {
    std::vector<SearchNode> graph(function.blocks.size());
    for (BlockId block = 0; block < graph.size(); ++block) {
        graph[block].id = block;
        for (const BlockId target : function.blocks[block].terminator.targets) {
            graph[block].successors.push_back(&graph[target]);
        }
    }
    std::vector<BlockId> order;
    const SearchNode* entry = graph.data();
    for (const SearchNode* node : llvm::post_order(entry)) {
        order.push_back(node->id);
    }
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

std::vector<Definition> definitions_of(const Function& function) {
    std::vector<Definition> definitions(function.variables.size());
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
        for (const Phi& phi : function.blocks[id].phis) {
            definitions[phi.result] = {id, nullptr, &phi};
        }
        for (const Instruction& step : function.blocks[id].instructions) {
            for (const VariableId result : {step.result, step.found}) {
                if (result != none) {
                    definitions[result] = {id, &step};
                }
            }
        }
    }
    return definitions;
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
    // The search needs one entry, so a last node leads to all the others.
    std::vector<SearchNode> graph(nodes.size() + 1);
    for (unsigned from = 0; from < nodes.size(); ++from) {
        graph[from].id = nodes[from];
        graph.back().successors.push_back(&graph[from]);
        for (const unsigned successor : successors(nodes[from])) {
            if (const auto to = index.find(successor); to != index.end()) {
                graph[from].successors.push_back(&graph[to->second]);
            }
        }
    }
    std::vector<std::vector<unsigned>> components;
    const SearchNode* entry = &graph.back();
    for (auto component = llvm::scc_begin(entry); !component.isAtEnd(); ++component) {
        if (component.hasCycle()) {
            std::vector<unsigned>& members = components.emplace_back(component->size());
            std::ranges::transform(*component, members.begin(), &SearchNode::id);
            std::ranges::sort(members);
        }
    }
    std::ranges::reverse(components);
    return components;
}

}  // namespace plait::frontend
