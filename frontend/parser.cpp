#include "frontend/parser.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/ArgumentsAdjusters.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <set>
#include <utility>

#include "frontend/cxx/generator.hpp"
#include "frontend/labels.hpp"
#include "frontend/language.hpp"
#include "frontend/limits.hpp"

namespace plait::frontend {
namespace {

namespace tooling = clang::tooling;

/// Notes where the user's files expand an `assert` that NDEBUG has emptied. What counts is whether
/// NDEBUG was defined when <assert.h> was last included, not where the macro is used.
class RemovedAssertions : public clang::PPCallbacks {
public:
    RemovedAssertions(clang::Preprocessor& preprocessor, std::vector<SourceLine>& found)
        : preprocessor_(preprocessor), found_(found) {}

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
        const clang::MacroInfo* macro = directive->getMacroInfo();
        const auto is_parameter = [macro](const clang::Token& token) {
            return llvm::is_contained(macro->params(), token.getIdentifierInfo());
        };
        if (llvm::is_contained({"assert", "assert_perror"}, name.getIdentifierInfo()->getName()) &&
            preprocessor_.isMacroDefined("NDEBUG") &&
            llvm::none_of(macro->tokens(), is_parameter)) {
            emptied_.insert(macro);
        }
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                      clang::SourceRange /*range*/,
                      const clang::MacroArgs* /*arguments*/) override {
        if (!emptied_.contains(definition.getMacroInfo())) {
            return;
        }
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::SourceLocation use = sources.getFileLoc(name.getLocation());
        if (const clang::PresumedLoc position = sources.getPresumedLoc(use);
            position.isValid() && !sources.isInSystemHeader(use)) {
            found_.push_back({position.getFilename(), position.getLine()});
        }
    }

private:
    clang::Preprocessor& preprocessor_;
    std::vector<SourceLine>& found_;
    std::set<const clang::MacroInfo*> emptied_;
};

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
        for (const auto& [path, text] : replaced) {
            invocation->getPreprocessorOpts().addRemappedFile(
                path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
        }
        compiler = std::make_shared<clang::CompilerInstance>(std::move(containers));
        compiler->setInvocation(std::move(invocation));
        compiler->createDiagnostics(consumer, false);
        compiler->setFileManager(files);
        if (generates_code) {
            generator.emplace(compiler);
        }
        clang::SyntaxOnlyAction only_parse;
        const bool parsed = parse_input(generator ? generator->action() : only_parse);
        // The compiler outlives the consumer.
        compiler->getDiagnostics().setClient(new clang::IgnoringDiagConsumer, true);
        return parsed;
    }

    std::shared_ptr<clang::CompilerInstance> compiler;
    std::vector<SourceLine> removed_assertions;
    std::vector<Label> labels;
    /// C to read before the file.
    std::string prologue;
    std::map<std::string, std::string> replaced;
    bool generates_code = false;
    std::optional<cxx::Generator> generator;

private:
    /// The action is never ended, since that would free the syntax tree.
    bool parse_input(clang::FrontendAction& action) {
        if (!compiler->createTarget() ||
            !action.BeginSourceFile(*compiler, compiler->getFrontendOpts().Inputs.front())) {
            return false;
        }
        clang::Preprocessor& preprocessor = compiler->getPreprocessor();
        preprocessor.setPredefines(preprocessor.getPredefines() + prologue);
        preprocessor.addPPCallbacks(
            std::make_unique<RemovedAssertions>(preprocessor, removed_assertions));
        const LabelWatcher watcher(preprocessor, labels);
        return !llvm::errorToBool(action.Execute());
    }
};

/// Makes errors of the warnings that say that Clang reads the program differently from GCC.
class StrictPrinter : public clang::TextDiagnosticPrinter {
public:
    StrictPrinter(llvm::raw_ostream& stream, clang::DiagnosticOptions* options,
                  std::set<std::string>& called_early)
        : TextDiagnosticPrinter(stream, options), called_early_(called_early) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic& diagnostic) override {
        note_early_call(diagnostic);
        TextDiagnosticPrinter::HandleDiagnostic(
            differs_from_gcc(diagnostic) ? clang::DiagnosticsEngine::Error : level, diagnostic);
    }

private:
    /// GCC lets a function that was called with no declaration turn out to return nothing.
    void note_early_call(const clang::Diagnostic& diagnostic) {
        const std::string name = std::exchange(conflicting_, {});
        if (diagnostic.getID() == clang::diag::note_previous_implicit_declaration &&
            !name.empty()) {
            called_early_.insert(name);
        } else if (diagnostic.getID() == clang::diag::err_conflicting_types &&
                   diagnostic.getArgKind(0) == clang::DiagnosticsEngine::ak_declarationname) {
            conflicting_ =
                clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(0)).getAsString();
        }
    }

    static bool differs_from_gcc(const clang::Diagnostic& diagnostic) {
        const auto is_at = [&](llvm::StringRef attribute) {
            const llvm::StringRef text =
                diagnostic.getSourceManager().getCharacterData(diagnostic.getLocation());
            return text.ltrim('_').starts_with(attribute);
        };
        switch (diagnostic.getID()) {
            case clang::diag::warn_unknown_attribute_ignored: return is_at("scalar_storage_order");
            case clang::diag::warn_attribute_precede_definition:
                return is_at("constructor") || is_at("destructor");
            case clang::diag::warn_loop_ctrl_binds_to_inner:
            case clang::diag::warn_break_binds_to_switch: return true;
            default: return false;
        }
    }

    std::set<std::string>& called_early_;
    std::string conflicting_;
};

/// Lowering sees only the language options, and a check that only prints changes no run.
void forget_recovering_checks(clang::CompilerInstance& compiler) {
    const clang::CodeGenOptions& options = compiler.getCodeGenOpts();
    compiler.getLangOpts().Sanitize.clear(options.SanitizeRecover.Mask &
                                          ~options.SanitizeTrap.Mask);
}

std::vector<std::string> command_line(const SourceFile& file, bool generates_code) {
    std::vector<std::string> command{"clang", "-resource-dir=" PLAIT_CLANG_RESOURCES};
    // Clang makes errors of these, where GCC 12 only warns.
    for (const std::string warning :
         {"implicit-function-declaration", "implicit-int", "int-conversion",
          "incompatible-function-pointer-types", "return-mismatch", "return-type", "atomic-access",
          "c++11-narrowing", "register", "enum-constexpr-conversion",
          "missing-template-arg-list-after-template-kw", "non-pod-varargs"}) {
        command.push_back("-Wno-error=" + warning);
    }
    if (generates_code) {
        // Clang finds these within libstdc++ itself.
        command.emplace_back("-Wno-deprecated-declarations");
        // The code generator leaves such an operation out.
        command.emplace_back("-Werror=atomic-memory-ordering");
    }
    command.insert(command.end(), file.flags.begin(), file.flags.end());
    for (const auto& adjust :
         {tooling::getClangStripOutputAdjuster(), tooling::getClangStripDependencyFileAdjuster(),
          tooling::getClangSyntaxOnlyAdjuster()}) {
        command = adjust(command, file.path);
    }
    // Flags meant for another compiler must not fail the parse.
    // The runtime checks every access, so fortified wrappers would only hide the user's calls.
    command.insert(command.end(), {"-Qunused-arguments", "-Wno-error",
                                   "-Wno-unknown-warning-option", "-U_FORTIFY_SOURCE",
                                   "-stdlib=libstdc++", is_cxx_file(file.path) ? "-xc++" : "-xc",
                                   file.path.starts_with('-') ? "./" + file.path : file.path});
    return command;
}

/// Declares the functions of `called_early` as void, and adds those whose call came too early.
ParsedFile parse_once(const SourceFile& file, bool generates_code,
                      std::set<std::string>& called_early) {
    ParsedFile parsed;
    llvm::raw_string_ostream stream(parsed.diagnostics);
    const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    options->ShowOptionNames = true;
    options->ShowPresumedLoc = true;
    StrictPrinter printer(stream, options.get(), called_early);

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
    action.replaced = file.replaced;
    action.generates_code = generates_code;
    for (const std::string& name : called_early) {
        action.prologue += "void " + name + "();\n";
    }
    tooling::ToolInvocation invocation(command_line(file, generates_code), &action, files.get(),
                                       std::make_shared<clang::PCHContainerOperations>());
    invocation.setDiagnosticConsumer(&printer);
    if (!invocation.run() || printer.getNumErrors() > 0) {
        return parsed;
    }
    clang::ASTContext& context = action.compiler->getASTContext();
    const clang::TargetInfo& target = context.getTargetInfo();
    if (target.getTriple().getArch() != llvm::Triple::x86_64 ||
        context.getTypeSize(context.VoidPtrTy) != 64 ||
        &target.getLongDoubleFormat() != &llvm::APFloat::x87DoubleExtended()) {
        stream << file.path
               << ": error: plait checks only 64-bit x86 programs with the 80-bit long double; "
               << "remove the flag that selects another target\n";
        return parsed;
    }
    forget_recovering_checks(*action.compiler);
    parsed.has_intel_syntax =
        action.compiler->getCodeGenOpts().getInlineAsmDialect() == clang::CodeGenOptions::IAD_Intel;
    parsed.context = {action.compiler, &context};
    parsed.removed_assertions = std::move(action.removed_assertions);
    parsed.labels = std::move(action.labels);
    find_functions_around(parsed.labels, *context.getTranslationUnitDecl());
    if (action.generator) {
        parsed.code = action.generator->finish();
    }
    return parsed;
}

}  // namespace

std::vector<SourceFile> files_to_parse(const Input& input) {
    std::vector<SourceFile> files = input.files;
    const auto is_cxx = [](const SourceFile& file) { return is_cxx_file(file.path); };
    const bool is_mixed = llvm::any_of(files, is_cxx) && !llvm::all_of(files, is_cxx);
    for (SourceFile& file : files) {
        std::erase_if(file.flags, [&](llvm::StringRef flag) {
            return is_mixed && flag.starts_with("-std=") && flag.contains("++") != is_cxx(file);
        });
        const auto prepend = [&](const char* flag, const char* folder) {
            file.flags.insert(file.flags.begin(),
                              {flag, std::filesystem::absolute(input.library / folder)});
        };
        if (!input.library.empty()) {
            prepend("-isystem", "include");
            file.flags.insert(file.flags.begin(), "-D__PLAIT__");
            // The stand-ins of test frameworks come before the user's own copies too.
            if (is_cxx(file)) {
                prepend("-I", "cxx/include");
            }
        }
    }
    return files;
}

ParsedFile parse(const SourceFile& file, bool generates_code) {
    std::set<std::string> called_early;
    ParsedFile parsed = parse_once(file, generates_code, called_early);
    // Clang stops after 20 errors, so one pass may not show them all.
    for (std::size_t declared = 0; called_early.size() > declared;) {
        declared = called_early.size();
        if (ParsedFile again = parse_once(file, generates_code, called_early);
            again.context != nullptr) {
            return again;
        }
    }
    return parsed;
}

}  // namespace plait::frontend
