#include <algorithm>
#include <numeric>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// The callees of each function. One more node, the last, stands for any function pointer.
std::vector<std::vector<FunctionId>> call_graph(const Module& module) {
    std::vector<std::vector<FunctionId>> callees;
    for (const Function& function : module.functions) {
        std::vector<FunctionId>& called = callees.emplace_back();
        for (const Block& block : function.blocks) {
            for (const Instruction& instruction : block.instructions) {
                if (instruction.op == Op::call) {
                    called.push_back(instruction.code);
                } else if (instruction.op == Op::call_indirect) {
                    called.push_back(module.functions.size());
                }
            }
        }
    }
    callees.push_back(module.addressed);
    return callees;
}

bool cut_calls(Module& module, Function& function, const std::vector<bool>& always_fails) {
    bool changed = false;
    for (Block& block : function.blocks) {
        const auto call = std::ranges::find_if(block.instructions, [&](const Instruction& step) {
            return (step.op == Op::call && always_fails[step.code]) ||
                   (step.op == Op::call_native && (module.natives[step.code] == "violation" ||
                                                   module.natives[step.code] == "refusal"));
        });
        if (call != block.instructions.end() && block.terminator.kind != Terminator::Kind::fail) {
            block.terminator = {.kind = Terminator::Kind::fail,
                                .origin = module.derive_origin(call->origin, SiteKind::failure,
                                                               "a failing call has returned")};
            block.instructions.erase(call + 1, block.instructions.end());
            changed = true;
        }
    }
    return changed;
}

}  // namespace

void cut_failing_calls(Module& module) {
    std::vector<bool> always_fails(module.functions.size());
    for (bool changed = true; changed;) {
        changed = false;
        // Callees tend to follow their callers.
        for (FunctionId id = module.functions.size(); id-- > 0;) {
            Function& function = module.functions[id];
            if (cut_calls(module, function, always_fails)) {
                simplify_blocks(function);
            }
            if (!always_fails[id] && doomed_blocks(function)[0]) {
                always_fails[id] = true;
                changed = true;
            }
        }
    }
}

void find_exits_in_calls(Module& module) {
    // A call through a pointer does not count: each thread's routine is one that may end it.
    std::vector<bool> may_end(module.functions.size());
    const auto ends = [&](const Block& block) {
        return std::ranges::any_of(block.instructions, [&](const Instruction& step) {
            return (step.op == Op::call && may_end[step.code]) ||
                   (step.op == Op::call_native && (module.natives[step.code] == "exit" ||
                                                   module.natives[step.code] == "end_thread"));
        });
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (FunctionId id = module.functions.size(); id-- > 0;) {
            if (!may_end[id] && std::ranges::any_of(module.functions[id].blocks, ends)) {
                may_end[id] = changed = true;
            }
        }
    }
    for (Function& function : module.functions) {
        for (const Block& block : function.blocks) {
            for (LoopId loop = ends(block) ? block.loop : none; loop != none;
                 loop = function.loops[loop].parent) {
                function.loops[loop].may_end_in_call = true;
            }
        }
    }
}

void mark_recursion(Module& module) {
    const auto callees = call_graph(module);
    std::vector<FunctionId> nodes(callees.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    for (const auto& cycle :
         cyclic_components(nodes, [&](FunctionId id) -> const auto& { return callees[id]; })) {
        for (const FunctionId id : cycle) {
            if (id == module.functions.size()) {
                continue;
            }
            for (Block& block : module.functions[id].blocks) {
                for (Instruction& instruction : block.instructions) {
                    instruction.recursive = instruction.op == Op::call &&
                                            std::ranges::binary_search(cycle, instruction.code);
                }
            }
        }
    }
}

std::vector<FunctionId> reachable_functions(const Module& module) {
    const auto callees = call_graph(module);
    std::vector<bool> seen(callees.size());
    std::vector<FunctionId> pending = module.addressed;
    pending.push_back(module.start);
    std::vector<FunctionId> reachable;
    while (!pending.empty()) {
        const FunctionId id = pending.back();
        pending.pop_back();
        if (id < module.functions.size() && !seen[id]) {
            seen[id] = true;
            reachable.push_back(id);
            pending.insert(pending.end(), callees[id].begin(), callees[id].end());
        }
    }
    std::ranges::sort(reachable);
    return reachable;
}

}  // namespace plait::frontend
