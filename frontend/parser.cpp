#include "frontend/parser.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/ArgumentsAdjusters.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <utility>

#include "frontend/limits.hpp"

namespace plait::frontend {
namespace {

namespace tooling = clang::tooling;

class BuildAst : public tooling::ToolAction {
public:
    bool runInvocation(std::shared_ptr<clang::CompilerInvocation> invocation,
                       clang::FileManager* files,
                       std::shared_ptr<clang::PCHContainerOperations> containers,
                       clang::DiagnosticConsumer* consumer) override {
        // Parsing writes no file, whatever the flags of the user's build ask for.
        invocation->getDependencyOutputOpts() = {};
        invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();
        invocation->getDiagnosticOpts().DiagnosticLogFile.clear();
        const auto diagnostics = clang::CompilerInstance::createDiagnostics(
            &invocation->getDiagnosticOpts(), consumer, false);
        unit = clang::ASTUnit::LoadFromCompilerInvocation(
            std::move(invocation), std::move(containers), diagnostics, files);
        // The unit outlives the consumer.
        diagnostics->setClient(new clang::IgnoringDiagConsumer, true);
        return unit != nullptr;
    }

    std::shared_ptr<clang::ASTUnit> unit;
};

std::vector<std::string> command_line(const SourceFile& file) {
    std::vector<std::string> command{"clang", "-resource-dir=" PLAIT_CLANG_RESOURCES};
    command.insert(command.end(), file.flags.begin(), file.flags.end());
    for (const auto& adjust :
         {tooling::getClangStripOutputAdjuster(), tooling::getClangStripDependencyFileAdjuster(),
          tooling::getClangSyntaxOnlyAdjuster()}) {
        command = adjust(command, file.path);
    }
    // Flags meant for another compiler must not fail the parse.
    // The runtime checks every access, so fortified wrappers would only hide the user's calls.
    command.insert(command.end(), {"-Qunused-arguments", "-Wno-error",
                                   "-Wno-unknown-warning-option", "-U_FORTIFY_SOURCE", "-xc",
                                   file.path.starts_with('-') ? "./" + file.path : file.path});
    return command;
}

}  // namespace

ParsedFile parse(const SourceFile& file) {
    ParsedFile parsed;
    llvm::raw_string_ostream stream(parsed.diagnostics);
    const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    options->ShowOptionNames = true;
    options->ShowPresumedLoc = true;
    clang::TextDiagnosticPrinter printer(stream, options.get());

    // Unlike the default one, this file system has a working directory of its own.
    const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk(
        llvm::vfs::createPhysicalFileSystem());
    if (!file.directory.empty()) {
        if (const std::error_code error =
                disk->setCurrentWorkingDirectory(file.directory.string())) {
            stream << "error: cannot enter '" << file.directory.string() << "': " << error.message()
                   << "\n";
            return parsed;
        }
    }
    const auto status = disk->status(file.path);
    if (!status || status->isDirectory()) {
        stream << "error: cannot read '" << file.path
               << "': " << (status ? "Is a directory" : status.getError().message()) << "\n";
        return parsed;
    }
    if (status->getSize() > limits::source_bytes) {
        stream << file.path << ": error: the file is larger than " << (limits::source_bytes >> 20U)
               << " MiB; leave out what the test does not use\n";
        return parsed;
    }
    const auto files =
        llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), disk);
    BuildAst action;
    tooling::ToolInvocation invocation(command_line(file), &action, files.get(),
                                       std::make_shared<clang::PCHContainerOperations>());
    invocation.setDiagnosticConsumer(&printer);
    if (!invocation.run() || printer.getNumErrors() > 0) {
        return parsed;
    }
    clang::ASTContext& context = action.unit->getASTContext();
    if (context.getTypeSize(context.VoidPtrTy) != 64 || context.getTargetInfo().isBigEndian()) {
        stream << file.path << ": error: plait checks only 64-bit little-endian programs; "
               << "remove the flag that selects another target\n";
        return parsed;
    }
    parsed.context = {action.unit, &context};
    return parsed;
}

}  // namespace plait::frontend
