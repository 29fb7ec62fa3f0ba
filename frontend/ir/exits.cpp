// Which edges are a loop's exits, and which branches decide whether they are taken.
#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// Marks the branches of `loop` that decide whether `exit`, a block that can leave it, is reached.
void mark_deciding_branches(Function& function, LoopId loop, BlockId exit,
                            const std::vector<bool>& doomed, std::vector<bool>& reaches) {
    std::vector<BlockId> found{exit};
    reaches[exit] = true;
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (found[next] == function.loops[loop].header) {
            continue;
        }
        for (const BlockId earlier : function.blocks[found[next]].predecessors) {
            if (!reaches[earlier]) {
                reaches[earlier] = true;
                found.push_back(earlier);
            }
        }
    }
    for (const BlockId block : found) {
        Terminator& end = function.blocks[block].terminator;
        const bool can_miss = std::ranges::any_of(
            end.targets, [&](BlockId target) { return !reaches[target] && !doomed[target]; });
        if (end.kind != Terminator::Kind::branch || !can_miss) {
            continue;
        }
        unsigned bit = 1;
        for (LoopId inner = function.blocks[block].loop; inner != loop;
             inner = function.loops[inner].parent) {
            bit <<= 1U;
        }
        end.exits |= bit;
    }
    for (const BlockId block : found) {
        reaches[block] = false;
    }
}

/// Whether a path from `target`, which is doomed, gets past the loop's statement before it fails.
bool leaves_statement(const Function& function, LoopId loop, BlockId target) {
    const unsigned nesting = function.blocks[function.loops[loop].header].nesting;
    std::set<BlockId> seen{target};
    for (std::vector<BlockId> pending{target}; !pending.empty();) {
        const Block& block = function.blocks[pending.back()];
        pending.pop_back();
        if (block.nesting < nesting) {
            return true;
        }
        std::ranges::copy_if(block.terminator.targets, std::back_inserter(pending),
                             [&](BlockId next) { return seen.insert(next).second; });
    }
    return false;
}

/// Whether the loop computes `value` from registers alone, one of which it updates from itself.
bool comes_from_counter(const Function& function, LoopId loop, Value value) {
    std::multimap<VariableId, const Instruction*> definitions;
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
        if (function.contains(loop, block)) {
            for (const Instruction& step : function.blocks[block].instructions) {
                definitions.emplace(step.result, &step);
                definitions.emplace(step.found, &step);
            }
        }
    }
    std::vector<VariableId> found{value.id};
    std::map<VariableId, std::vector<VariableId>> inputs{{value.id, {}}};
    for (std::size_t next = 0; next < found.size(); ++next) {
        const VariableId variable = found[next];
        for (auto [entry, end] = definitions.equal_range(variable); entry != end; ++entry) {
            if (entry->second->has_effect()) {
                return false;
            }
            for (const Value& operand : entry->second->operands) {
                if (!operand.is_variable()) {
                    continue;
                }
                inputs[variable].push_back(operand.id);
                if (inputs.try_emplace(operand.id).second) {
                    found.push_back(operand.id);
                }
            }
        }
    }
    return !cyclic_components(found, [&](VariableId id) -> const auto& {
                return inputs[id];
            }).empty();
}

/// Tells `for (i = 0; i < 64; i++) print(i); abort();` from `for (;;) assert(x);`. In both, only a
/// failure lies ahead, but the first loop is meant to end.
bool is_intended_exit(const Function& function, LoopId loop, BlockId from, BlockId target) {
    if (leaves_statement(function, loop, target)) {
        return true;
    }
    const Block& failing = function.blocks[target];
    const bool is_own_check = failing.instructions.empty() && failing.terminator.targets.empty() &&
                              failing.terminator.failure != PLAIT_FAIL_ASSERTION;
    // A block that ends locals may lie between the branch and the exit.
    const Block& source = function.blocks[from];
    const Value condition = (source.terminator.kind == Terminator::Kind::branch
                                 ? source
                                 : function.blocks[source.predecessors[0]])
                                .terminator.value;
    return !is_own_check && condition.is_variable() &&
           comes_from_counter(function, loop, condition);
}

struct Departure {
    LoopId loop;
    BlockId from;
    BlockId target;
};

/// An edge out of several loops is listed for each.
std::vector<Departure> departures(const Function& function) {
    std::vector<Departure> found;
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
        for (const BlockId target : function.blocks[block].terminator.targets) {
            for (LoopId loop = function.blocks[block].loop; !function.contains(loop, target);
                 loop = function.loops[loop].parent) {
                found.push_back({loop, block, target});
            }
        }
    }
    return found;
}

/// The blocks that are doomed, or from which every path unwinds or fails.
std::vector<bool> exceptional_blocks(const Function& function, std::vector<bool> found) {
    std::vector<BlockId> order = reverse_postorder(function);
    std::ranges::reverse(order);
    for (const BlockId block : order) {
        const auto& targets = function.blocks[block].terminator.targets;
        found[block] = found[block] || function.blocks[block].unwinds ||
                       (!targets.empty() &&
                        std::ranges::all_of(targets, [&](BlockId to) { return found[to]; }));
    }
    return found;
}

}  // namespace

void classify_exits(Function& function) {
    const std::vector<bool> doomed = doomed_blocks(function);
    const std::vector<Departure> edges = departures(function);
    const std::vector<bool> exceptional = exceptional_blocks(function, doomed);
    std::vector<bool> only_fails(function.loops.size(), true);
    std::vector<bool> has_usual_exit(function.loops.size());
    for (const Departure& edge : edges) {
        only_fails[edge.loop] = only_fails[edge.loop] && doomed[edge.target];
        has_usual_exit[edge.loop] = has_usual_exit[edge.loop] || !exceptional[edge.target];
    }
    for (Loop& loop : function.loops) {
        loop.endless = true;
    }
    std::vector<bool> reaches(function.blocks.size());
    for (const auto& [loop, from, target] : edges) {
        // Most calls may throw, and that does not make a loop that counts one that waits.
        if (has_usual_exit[loop] && exceptional[target]) {
            continue;
        }
        if (!doomed[target] ||
            (only_fails[loop] && is_intended_exit(function, loop, from, target))) {
            function.loops[loop].endless = false;
            mark_deciding_branches(function, loop, from,
                                   has_usual_exit[loop] ? exceptional : doomed, reaches);
        }
    }
}

}  // namespace plait::frontend
