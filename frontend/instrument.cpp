#include "frontend/instrument.hpp"

#include <future>
#include <optional>
#include <utility>

// After <utility>, which it needs and does not include.
#include <llvm/Support/thread.h>

#include "frontend/ir/passes.hpp"
#include "frontend/lowering/lower.hpp"
#include "frontend/printing/printer.hpp"

namespace plait::frontend {

Program instrument(const Input& input) {
    std::packaged_task<Program()> task([&] {
        LoweredProgram lowered = lower(input);
        prepare(lowered.module);
        Program program = print(lowered.module);
        program.warnings = std::move(lowered.warnings);
        return program;
    });
    // Parsing and lowering recurse once for each operand of a long sum or arm of an else-if chain.
    constexpr std::optional<unsigned> stack_size = 512U << 20U;
    std::future<Program> result = task.get_future();
    llvm::thread(stack_size, [&] { task(); }).join();
    return result.get();
}

}  // namespace plait::frontend
