#include "frontend/cxx/generator.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <utility>

#include "frontend/c/attributes.hpp"
#include "frontend/c/clang_ast.hpp"

namespace plait::frontend::cxx {
namespace {

class SystemHeaders : public clang::PPCallbacks {
public:
    SystemHeaders(const clang::SourceManager& sources, IrUnit& unit)
        : sources_(sources), unit_(unit) {}

    void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
        if (const clang::PresumedLoc position = sources_.getPresumedLoc(location);
            clang::SrcMgr::isSystem(kind) && position.isValid()) {
            unit_.system_headers.emplace(position.getFilename());
        }
    }

private:
    const clang::SourceManager& sources_;
    IrUnit& unit_;
};

void keep_fatal_overflow_check(clang::LangOptions& language, clang::CodeGenOptions& options) {
    constexpr clang::SanitizerMask overflow = clang::SanitizerKind::SignedIntegerOverflow;
    const bool is_fatal =
        options.SanitizeTrap.has(overflow) || !options.SanitizeRecover.has(overflow);
    // ThreadSanitizer adds no code here, and headers ask for it to make their annotations.
    language.Sanitize.Mask &=
        clang::SanitizerKind::Thread | (is_fatal ? overflow : clang::SanitizerMask());
    options.SanitizeTrap.set(overflow, true);
}

void set_options(clang::CodeGenOptions& options) {
    options.OptimizationLevel = 0;
    options.DiscardValueNames = false;
    // This is what makes Clang mark the lifetimes of locals without optimising.
    options.SanitizeAddressUseAfterScope = true;
    options.DisableLifetimeMarkers = false;
    options.setDebugInfo(llvm::codegenoptions::FullDebugInfo);
    options.DebugColumnInfo = true;
    options.DebugPrefixMap.clear();
    // With no folder to share, each file keeps its name in one piece.
    options.DebugCompilationDir = ".";
    options.setDebugSimpleTemplateNames(llvm::codegenoptions::DebugTemplateNamesKind::Simple);
    options.setProfileInstr(clang::CodeGenOptions::ProfileNone);
    options.setProfileUse(clang::CodeGenOptions::ProfileNone);
    options.CoverageMapping = false;
    options.WholeProgramVTables = false;
    options.StrictVTablePointers = false;
}

void copy_attributes(const clang::FunctionDecl& declaration, llvm::Function& function) {
    if (is_hidden_from_thread_sanitizer(&declaration)) {
        function.addFnAttr(tolerates_races_attribute);
    }
    const auto* label = declaration.getMostRecentDecl()->getAttr<clang::AsmLabelAttr>();
    if (label != nullptr && declaration.getIdentifier() != nullptr &&
        declaration.getASTContext().getSourceManager().isInSystemHeader(label->getLocation())) {
        function.addFnAttr(plain_name_attribute, declaration.getName());
    }
}

}  // namespace

class Generator::Action : public clang::ASTFrontendAction {
public:
    explicit Action(std::shared_ptr<clang::CompilerInstance> compiler)
        : compiler_(std::move(compiler)) {}
    Action(const Action&) = delete;
    Action& operator=(const Action&) = delete;
    // The generator refers to the context, and the compiler may outlive this.
    ~Action() override {
        compiler_->setSema(nullptr);
        compiler_->setASTConsumer(nullptr);
    }

    IrUnit finish(const std::shared_ptr<Action>& self) {
        llvm::Module& module = *generator_->GetModule();
        for (llvm::Function& function : module) {
            if (const auto* declaration = clang::dyn_cast_or_null<clang::FunctionDecl>(
                    generator_->GetDeclForMangledName(function.getName()));
                declaration != nullptr && declaration->hasAttrs()) {
                copy_attributes(*declaration, function);
            }
        }
        IrUnit unit = std::move(unit_);
        unit.module = {self, &module};
        return unit;
    }

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef file) override {
        // Clang generates no code at all for an operation with a forbidden constant order.
        compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError,
                                                      "atomic-memory-ordering",
                                                      clang::diag::Severity::Error);
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<SystemHeaders>(compiler.getSourceManager(), unit_));
        generator_ = clang::CreateLLVMCodeGen(
            compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(),
            compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
            compiler.getCodeGenOpts(), context_);
        return std::unique_ptr<clang::ASTConsumer>(generator_);
    }

private:
    llvm::LLVMContext context_;
    std::shared_ptr<clang::CompilerInstance> compiler_;
    clang::CodeGenerator* generator_ = nullptr;
    IrUnit unit_;
};

Generator::Generator(std::shared_ptr<clang::CompilerInstance> compiler) {
    set_options(compiler->getCodeGenOpts());
    keep_fatal_overflow_check(compiler->getLangOpts(), compiler->getCodeGenOpts());
    compiler->getLangOpts().setTrivialAutoVarInit(
        clang::LangOptions::TrivialAutoVarInitKind::Uninitialized);
    // GCC promises only this order, where Clang's code would be seq_cst.
    compiler->getPreprocessorOpts().addMacroDef(
        "__sync_lock_test_and_set(at,value,...)=__atomic_exchange_n(at,value,__ATOMIC_ACQUIRE)");
    action_ = std::make_shared<Action>(std::move(compiler));
}

clang::FrontendAction& Generator::action() {
    return *action_;
}

IrUnit Generator::finish() {
    return action_->finish(action_);
}

}  // namespace plait::frontend::cxx
