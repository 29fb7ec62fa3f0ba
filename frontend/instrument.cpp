#include "frontend/instrument.hpp"

#include <future>
#include <optional>
#include <utility>

// After <utility>, which it needs and does not include.
#include <llvm/Support/thread.h>

#include "frontend/c/lower.hpp"
#include "frontend/ir/passes.hpp"
#include "frontend/limits.hpp"
#include "frontend/printing/printer.hpp"

namespace plait::frontend {

Program instrument(const Input& input) {
    std::packaged_task<Program()> task([&] {
        LoweredProgram lowered = lower(input);
        prepare(lowered.module, input.keeps_idle_values);
        Program program = print(lowered.module);
        program.warnings = std::move(lowered.warnings);
        program.removed_assertions = std::move(lowered.removed_assertions);
        return program;
    });
    std::future<Program> result = task.get_future();
    llvm::thread(std::optional(limits::stack_bytes), [&] { task(); }).join();
    return result.get();
}

}  // namespace plait::frontend
