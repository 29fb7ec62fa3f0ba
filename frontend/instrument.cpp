#include "frontend/instrument.hpp"

#include <utility>

#include "frontend/c/lower.hpp"
#include "frontend/common/refusals.hpp"
#include "frontend/common/tolerances.hpp"
#include "frontend/common/verifier_conventions.hpp"
#include "frontend/ir/passes.hpp"
#include "frontend/labels.hpp"
#include "frontend/orders/tunable.hpp"
#include "frontend/parallel.hpp"
#include "frontend/printing/printer.hpp"

namespace plait::frontend {

Program instrument(const Input& input) {
    Program program;
    // For the sake of its stack.
    in_parallel(1, [&](std::size_t /*only*/) {
        LoweredProgram lowered = lower(input);
        apply_verifier_conventions(lowered.module);
        SiteTable refusals = reachable_refusals(lowered.module);
        prepare(lowered.module, input.keeps_idle_values, input.moves_seq_cst_loads);
        std::vector<Tolerance> tolerances =
            mark_tolerances(lowered.module, input.leniency.suppressions);
        program = print(lowered.module);
        program.refusals = std::move(refusals);
        program.tolerances = std::move(tolerances);
        program.warnings = std::move(lowered.warnings);
        program.removed_assertions = std::move(lowered.removed_assertions);
        program.labels = labels_to_reach(std::move(lowered.labels), lowered.module, input.entry);
        if (input.tunable) {
            program.knobs = std::move(lowered.knobs);
            make_tunable(program);
        }
    });
    return program;
}

}  // namespace plait::frontend
