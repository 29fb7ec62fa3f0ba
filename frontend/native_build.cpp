#include "frontend/native_build.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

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

bool emit_object(llvm::ArrayRef<const char*> arguments, clang::DiagnosticsEngine& diagnostics) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    clang::CompilerInstance compiler;
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                   diagnostics)) {
        return false;
    }
    compiler.createDiagnostics();
    clang::EmitObjAction action;
    return compiler.ExecuteAction(action);
}

}  // namespace

int compile_and_link(const std::vector<std::string>& to_compile,
                     const std::vector<std::string>& to_link, const std::string& linker) {
    const auto diagnostics =
        clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    const std::vector<std::string> compiling = job_for(to_compile, *diagnostics);
    // The first word is -cc1.
    if (compiling.empty() ||
        !emit_object(llvm::ArrayRef(c_strings(compiling)).drop_front(), *diagnostics)) {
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
