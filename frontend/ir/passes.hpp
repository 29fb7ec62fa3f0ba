// The passes between lowering and printing, in the order in which `prepare` runs them.
#pragma once

#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Drops unreachable and empty blocks, joins straight lines, and sets the predecessors.
void simplify_blocks(Function& function);

/// Replaces variables that have one value on every feasible path, and branches on them.
void propagate_constants(Function& function);

/// Ends a block at a call that always fails, so that the way to it is no loop exit.
void cut_failing_calls(Module& module);

/// Gives each cycle one preheader, one header and one latch, and records the loops.
void structure_loops(Function& function);

/// Where straight-line code after a loop's exit ends locals of the last iteration, moves that code
/// into the loop. There their addresses are constants; outside they would depend on the schedule.
void end_locals_within_loops(Function& function);

/// In a program that uses `pthread_exit`, any call may end the thread's locals. The runtime then
/// needs terms for their addresses, so it is given the new ones where a loop has been left.
void restate_locals_after_loops(Module& module, Function& function);

/// Sets `Terminator::exits` and `Loop::endless`.
void classify_exits(Function& function);

/// Sets `Loop::may_end_in_call`.
void find_exits_in_calls(Module& module);

/// Builds pruned, loop-closed SSA, and propagates copies.
void build_ssa(Function& function);

/// Drops the counts of loops, and what they decide, where no effect of the program depends on them.
void drop_idle_values(Module& module);

/// Moves the load before a retry loop into its first iteration, which can then be a stutter.
/// With `moves_seq_cst`, even a `seq_cst` load for a read that only acquires; that is wrong under
/// RC11.
void move_first_reads(Function& function, bool moves_seq_cst);

/// Keeps only what an effect, a branch or the result depends on. A dead counter in a loop header
/// would keep a spin loop's iterations from being stutters.
void remove_dead_code(Function& function);

/// The variables that an effect, a branch or the result depends on.
std::vector<bool> needed_variables(const Function& function);

/// Part of `remove_dead_code`. Adds to `needed` what can be computed without changing the run, and
/// drops every `Op::show` of a variable that would otherwise be out of date somewhere.
void keep_shown_values(Function& function, std::vector<bool>& needed);

/// Sets `Loop::steering`.
void find_circles(Function& function);

/// Sets `Instruction::recursive`.
void mark_recursion(Module& module);

/// Runs them all.
void prepare(Module& module, bool keeps_idle_values, bool moves_seq_cst_loads = false);

/// The functions that a run can enter, in ascending order.
std::vector<FunctionId> reachable_functions(const Module& module);

}  // namespace plait::frontend
