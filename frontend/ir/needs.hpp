// What the effects of a whole program in SSA form depend on. The rest is idle.
#pragma once

#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

struct Needs {
    /// It has no effect, cannot fail and surely returns, as `sched_yield` and a delay loop do.
    bool is_inert = false;
    bool result = false;
    std::vector<bool> parameters;
    std::vector<bool> variables;
    /// By block: whether anything in it is needed, and whether the way that its branch goes is.
    std::vector<bool> blocks;
    std::vector<bool> branches;
};

/// By function.
std::vector<Needs> find_needs(const Module& module);

/// Whether a call has to be made, and with which of its operands.
bool is_needed_call(const std::vector<Needs>& needs, const Needs& caller, const Instruction& call);
bool is_needed_argument(const Needs& callee, std::size_t position);

/// By loop: whether it surely ends.
std::vector<bool> find_counted_loops(const Function& function);

}  // namespace plait::frontend
