#include <algorithm>
#include <set>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {

void keep_shown_values(Function& function, std::vector<bool>& needed) {
    const auto shows = [](const Block& block) {
        return std::ranges::count(block.instructions, Op::show, &Instruction::op) > 0;
    };
    if (std::ranges::none_of(function.blocks, shows)) {
        return;
    }
    const auto is_there = [&](const Value& value) {
        return !value.is_variable() || needed[value.id];
    };
    std::set<Origin> lost;
    for (const BlockId block : reverse_postorder(function)) {
        for (const Instruction& step : function.blocks[block].instructions) {
            const bool computable = std::ranges::all_of(step.operands, is_there);
            if (step.op == Op::show && !computable) {
                lost.insert(step.code);
            }
            // Like a phi, these can add an event or an object, which would change the run.
            const bool unobserved = step.op != Op::apply && step.op != Op::call_indirect &&
                                    step.op != Op::thread_local_address;
            for (const VariableId result : {step.result, step.found}) {
                if (result != none && computable && unobserved && !step.is_lost) {
                    needed[result] = true;
                }
            }
        }
    }
    for (Block& block : function.blocks) {
        std::erase_if(block.instructions, [&](const Instruction& step) {
            return step.op == Op::show && lost.contains(step.code);
        });
    }
}

}  // namespace plait::frontend
