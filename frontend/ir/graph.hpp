// Analyses of a control-flow graph. None recurses, so a long function needs no deep stack.
#pragma once

#include <functional>
#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// The reachable blocks, each before its successors except along back edges.
std::vector<BlockId> reverse_postorder(const Function& function);

/// Needs predecessors. The entry dominates itself.
std::vector<BlockId> immediate_dominators(const Function& function);

/// For each block, the variables that may be read before they are assigned. Needs predecessors.
std::vector<std::vector<VariableId>> live_variables(const Function& function);

/// For each block, whether every path from it ends in a failure or a refusal.
std::vector<bool> doomed_blocks(const Function& function);

/// Where a variable of a function in SSA form is set: by the instruction or by the phi.
struct Definition {
    BlockId block = none;
    const Instruction* instruction = nullptr;
    const Phi* phi = nullptr;
};

/// By variable.
std::vector<Definition> definitions_of(const Function& function);

/// The strongly connected components, of the graph induced by `nodes`, that hold a cycle.
std::vector<std::vector<unsigned>> cyclic_components(
    const std::vector<unsigned>& nodes,
    const std::function<const std::vector<unsigned>&(unsigned)>& successors);

}  // namespace plait::frontend
