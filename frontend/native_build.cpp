#include "frontend/native_build.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace plait::frontend {
namespace {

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

int compile_and_link(const std::vector<std::string>& arguments, const std::string& linker) {
    std::vector<const char*> words{PLAIT_CLANG};
    for (const std::string& argument : arguments) {
        words.push_back(argument.c_str());
    }
    const auto diagnostics =
        clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    clang::driver::Driver driver(PLAIT_CLANG, llvm::sys::getDefaultTargetTriple(), *diagnostics);
    const std::unique_ptr<clang::driver::Compilation> plan(driver.BuildCompilation(words));
    if (plan == nullptr || diagnostics->hasErrorOccurred() || plan->getJobs().size() != 2) {
        return EXIT_FAILURE;
    }
    const auto& jobs = plan->getJobs().getJobs();
    // The first word is -cc1.
    if (!emit_object(llvm::ArrayRef(jobs.front()->getArguments()).drop_front(), *diagnostics)) {
        return EXIT_FAILURE;
    }
    words = {linker.c_str()};
    llvm::append_range(words, jobs.back()->getArguments());
    words.push_back(nullptr);
    execvp(words.front(), const_cast<char**>(words.data()));
    std::perror(words.front());
    return linker_is_missing;
}

}  // namespace plait::frontend
