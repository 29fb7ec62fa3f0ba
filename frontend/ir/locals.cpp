// Locals in memory that outlast the loop in which they begin. Outside that loop, the address of
// such a local depends on which iteration was the last.
#include <algorithm>
#include <set>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// Restates the local at `address` before each block's first call, once its loop has been left.
void restate_local(Function& function, Value address, BlockId first_block, unsigned native) {
    const auto ends = [&](const Instruction& step) {
        return step.op == Op::local_end && step.operands[0] == address;
    };
    const auto calls = [](const Instruction& step) {
        return step.op == Op::call || step.op == Op::call_indirect;
    };
    std::set<BlockId> seen{first_block};
    for (std::vector<BlockId> pending{first_block}; !pending.empty();) {
        const BlockId id = pending.back();
        pending.pop_back();
        std::vector<Instruction>& code = function.blocks[id].instructions;
        const auto end = std::ranges::find_if(code, ends);
        for (const BlockId target : function.blocks[id].terminator.targets) {
            if (end == code.end() && seen.insert(target).second) {
                pending.push_back(target);
            }
        }
        if (const auto call = std::find_if(code.begin(), end, calls);
            call != end && !function.contains(function.blocks[first_block].loop, id)) {
            code.insert(call, {.op = Op::call_native,
                               .operands = {address},
                               .code = native,
                               .origin = call->origin});
        }
    }
}

}  // namespace

void end_locals_within_loops(Function& function) {
    std::vector<BlockId> begun_in(function.variables.size(), 0);
    for (const BlockId id : reverse_postorder(function)) {
        std::vector<Instruction>& code = function.blocks[id].instructions;
        const std::vector<BlockId> sources = function.blocks[id].predecessors;
        auto rest = code.begin();
        for (auto step = code.begin(); step != code.end(); ++step) {
            if (step->op == Op::local_begin) {
                begun_in[step->result] = id;
            } else if (step->op == Op::local_end && sources.size() == 1 &&
                       step->operands[0].is_variable() &&
                       !function.contains(function.blocks[begun_in[step->operands[0].id]].loop,
                                          id)) {
                rest = step + 1;
            }
        }
        if (rest == code.begin() || function.contains(function.blocks[sources[0]].loop, id)) {
            continue;
        }
        Block tail;
        tail.instructions.assign(code.begin(), rest);
        tail.origin = tail.instructions.back().origin;
        tail.terminator = {.kind = Terminator::Kind::jump, .targets = {id}, .origin = tail.origin};
        tail.predecessors = sources;
        tail.loop = function.blocks[sources[0]].loop;
        code.erase(code.begin(), rest);
        const BlockId tail_id = function.blocks.size();
        function.blocks.push_back(std::move(tail));
        function.blocks[id].predecessors = {tail_id};
        std::ranges::replace(function.blocks[sources[0]].terminator.targets, id, tail_id);
    }
}

void restate_locals_after_loops(Module& module, Function& function) {
    if (std::ranges::count(module.natives, "end_locals") == 0) {
        return;
    }
    std::vector<std::pair<VariableId, BlockId>> births;
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
        for (const Instruction& step : function.blocks[id].instructions) {
            if (step.op == Op::local_begin && function.blocks[id].loop != none) {
                births.emplace_back(step.result, id);
            }
        }
    }
    for (const auto& [address, block] : births) {
        restate_local(function, function.value_of(address), block,
                      module.intern_native("restate_local"));
    }
}

}  // namespace plait::frontend
