#include "frontend/ir/passes.hpp"

namespace plait::frontend {

void prepare(Module& module, bool keeps_idle_values, bool moves_seq_cst_loads) {
    for (Function& function : module.functions) {
        simplify_blocks(function);
        propagate_constants(function);
        simplify_blocks(function);
    }
    cut_failing_calls(module);
    for (Function& function : module.functions) {
        structure_loops(function);
        end_locals_within_loops(function);
        restate_locals_after_loops(module, function);
        classify_exits(function);
        build_ssa(function);
    }
    find_exits_in_calls(module);
    if (!keeps_idle_values) {
        drop_idle_values(module);
    }
    for (Function& function : module.functions) {
        move_first_reads(function, moves_seq_cst_loads);
        remove_dead_code(function);
        find_circles(function);
    }
    mark_recursion(module);
}

}  // namespace plait::frontend
