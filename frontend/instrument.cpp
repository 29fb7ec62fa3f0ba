#include "frontend/instrument.hpp"

#include <future>
#include <optional>
#include <utility>

// After <utility>, which it needs and does not include.
#include <llvm/Support/thread.h>

#include "frontend/c/lower.hpp"
#include "frontend/common/refusals.hpp"
#include "frontend/common/tolerances.hpp"
#include "frontend/common/verifier_conventions.hpp"
#include "frontend/ir/passes.hpp"
#include "frontend/labels.hpp"
#include "frontend/limits.hpp"
#include "frontend/orders/tunable.hpp"
#include "frontend/printing/printer.hpp"

namespace plait::frontend {

Program instrument(const Input& input) {
    std::packaged_task<Program()> task([&] {
        LoweredProgram lowered = lower(input);
        apply_verifier_conventions(lowered.module);
        SiteTable refusals = reachable_refusals(lowered.module);
        prepare(lowered.module, input.keeps_idle_values, input.moves_seq_cst_loads);
        std::vector<Tolerance> tolerances =
            mark_tolerances(lowered.module, input.leniency.suppressions);
        Program program = print(lowered.module);
        program.refusals = std::move(refusals);
        program.tolerances = std::move(tolerances);
        program.warnings = std::move(lowered.warnings);
        program.removed_assertions = std::move(lowered.removed_assertions);
        program.labels = labels_to_reach(std::move(lowered.labels), lowered.module, input.entry);
        if (input.tunable) {
            program.knobs = std::move(lowered.knobs);
            make_tunable(program);
        }
        return program;
    });
    std::future<Program> result = task.get_future();
    llvm::thread(std::optional(limits::stack_bytes), [&] { task(); }).join();
    return result.get();
}

}  // namespace plait::frontend
