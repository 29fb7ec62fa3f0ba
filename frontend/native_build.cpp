#include "frontend/native_build.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "frontend/parallel.hpp"

namespace plait::frontend {
namespace {

std::vector<const char*> c_strings(const std::vector<std::string>& words) {
    std::vector<const char*> pointers(words.size());
    std::ranges::transform(words, pointers.begin(), &std::string::c_str);
    return pointers;
}

/// The arguments of the one program that `clang ARGUMENTS` would run. Empty after an error.
std::vector<std::string> job_for(const std::vector<std::string>& arguments,
                                 clang::DiagnosticsEngine& diagnostics) {
    std::vector<const char*> words = c_strings(arguments);
    words.insert(words.begin(), PLAIT_CLANG);
    clang::driver::Driver driver(PLAIT_CLANG, llvm::sys::getDefaultTargetTriple(), diagnostics);
    const std::unique_ptr<clang::driver::Compilation> plan(driver.BuildCompilation(words));
    if (plan == nullptr || diagnostics.hasErrorOccurred() || plan->getJobs().size() != 1) {
        return {};
    }
    const auto& job = plan->getJobs().begin()->getArguments();
    return {job.begin(), job.end()};
}

bool emit_object(const std::vector<std::string>& job) {
    const auto diagnostics =
        clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    clang::CompilerInstance compiler;
    // The first word is -cc1.
    if (job.empty() ||
        !clang::CompilerInvocation::CreateFromArgs(
            compiler.getInvocation(), llvm::ArrayRef(c_strings(job)).drop_front(), *diagnostics)) {
        return false;
    }
    compiler.createDiagnostics();
    clang::EmitObjAction action;
    return compiler.ExecuteAction(action);
}

}  // namespace

int compile_and_link(const std::vector<std::vector<std::string>>& to_compile,
                     const std::vector<std::string>& to_link, const std::string& linker) {
    const auto diagnostics =
        clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    std::vector<std::vector<std::string>> jobs(to_compile.size());
    std::ranges::transform(to_compile, jobs.begin(),
                           [&](const auto& arguments) { return job_for(arguments, *diagnostics); });
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    std::atomic<std::size_t> compiled = 0;
    in_parallel(jobs.size(),
                [&](std::size_t index) { compiled += emit_object(jobs[index]) ? 1 : 0; });
    if (compiled != jobs.size()) {
        return EXIT_FAILURE;
    }
    const std::vector<std::string> linking = job_for(to_link, *diagnostics);
    if (linking.empty()) {
        return EXIT_FAILURE;
    }
    std::vector<const char*> words = c_strings(linking);
    words.insert(words.begin(), linker.c_str());
    words.push_back(nullptr);
    execvp(words.front(), const_cast<char**>(words.data()));
    std::perror(words.front());
    return linker_is_missing;
}

}  // namespace plait::frontend
