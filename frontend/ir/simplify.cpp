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

bool is_empty(const Block& block) {
    return block.terminator.kind == Kind::jump && !block.is_landmark && !block.unwinds &&
           std::ranges::all_of(block.instructions,
                               [](const Instruction& step) { return step.op == Op::probe; });
}

/// Leaves only the edge to one target. Its probes move into the block.
void keep_edge(Block& block, std::size_t edge) {
    Terminator& end = block.terminator;
    for (const ProbeId probe : end.probes.at(edge)) {
        block.instructions.push_back({.op = Op::probe, .code = probe, .origin = end.origin});
    }
    end = {.kind = Kind::jump, .targets = {end.targets[edge]}, .origin = end.origin};
}

/// Makes a jump of a branch whose edges meet at once. Only the probes on both can still be counted.
void join_edges(Function& function, Block& block) {
    std::vector<ProbeId>& first = block.terminator.probes[0];
    std::vector<ProbeId>& second = block.terminator.probes[1];
    std::ranges::sort(first);
    std::ranges::sort(second);
    std::ranges::set_symmetric_difference(first, second,
                                          std::back_inserter(function.uncounted_probes));
    std::erase_if(first, [&](ProbeId probe) { return !std::ranges::binary_search(second, probe); });
    keep_edge(block, 0);
}

/// Goes backwards, so that a chain of empty blocks is skipped one step at a time.
void skip_empty_blocks(Function& function) {
    std::vector<BlockId> order = reverse_postorder(function);
    std::ranges::reverse(order);
    for (const BlockId id : order) {
        Block& block = function.blocks[id];
        Terminator& end = block.terminator;
        for (std::size_t edge = 0; edge < end.targets.size(); ++edge) {
            if (const Block& next = function.blocks[end.targets[edge]]; is_empty(next)) {
                std::ranges::transform(next.instructions, std::back_inserter(end.probes.at(edge)),
                                       &Instruction::code);
                end.targets[edge] = next.terminator.targets[0];
            }
        }
        if (end.kind == Kind::jump) {
            keep_edge(block, 0);
        } else if (end.kind == Kind::branch && end.value.is_constant()) {
            keep_edge(block, end.value.is(0) ? 1 : 0);
        } else if (end.kind == Kind::branch && end.targets[0] == end.targets[1]) {
            join_edges(function, block);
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
            block.unwinds |= next.unwinds;
            block.nesting = std::min(block.nesting, next.nesting);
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
