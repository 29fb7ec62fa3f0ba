#include <algorithm>
#include <iterator>
#include <utility>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

using Kind = Terminator::Kind;

void renumber_reachable(Function& function) {
    std::vector<BlockId> number(function.blocks.size(), none);
    std::vector<Block> blocks;
    for (const BlockId block : reverse_postorder(function)) {
        number[block] = blocks.size();
        blocks.push_back(std::move(function.blocks[block]));
        blocks.back().predecessors.clear();
    }
    for (BlockId block = 0; block < blocks.size(); ++block) {
        for (BlockId& target : blocks[block].terminator.targets) {
            target = number[target];
            blocks[target].predecessors.push_back(block);
        }
    }
    function.blocks = std::move(blocks);
}

/// Goes backwards, so that a chain of empty blocks is skipped one step at a time.
void skip_empty_blocks(Function& function) {
    std::vector<BlockId> order = reverse_postorder(function);
    std::ranges::reverse(order);
    for (const BlockId block : order) {
        Terminator& end = function.blocks[block].terminator;
        if (end.kind == Kind::branch && end.value.is_constant()) {
            end.targets.assign(2, BlockId{end.targets[end.value.is(0) ? 1 : 0]});
        }
        for (BlockId& target : end.targets) {
            const Block& next = function.blocks[target];
            if (next.instructions.empty() && next.terminator.kind == Kind::jump &&
                !next.is_landmark) {
                target = next.terminator.targets[0];
            }
        }
        if (end.kind == Kind::branch && end.targets[0] == end.targets[1]) {
            end = {.kind = Kind::jump, .targets = {end.targets[0]}, .origin = end.origin};
        }
    }
}

void join_straight_lines(Function& function) {
    for (Block& block : function.blocks) {
        while (block.terminator.kind == Kind::jump) {
            Block& next = function.blocks[block.terminator.targets[0]];
            if (next.predecessors.size() != 1) {
                break;
            }
            std::ranges::move(next.instructions, std::back_inserter(block.instructions));
            block.terminator = std::exchange(next.terminator, {});
        }
    }
}

}  // namespace

void simplify_blocks(Function& function) {
    skip_empty_blocks(function);
    renumber_reachable(function);
    join_straight_lines(function);
    renumber_reachable(function);
}

}  // namespace plait::frontend
