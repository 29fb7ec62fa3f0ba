#include "frontend/cxx/generator.hpp"

#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <utility>

#include "frontend/c/attributes.hpp"
#include "frontend/c/clang_ast.hpp"
#include "frontend/cxx/syntax/bodies.hpp"
#include "frontend/cxx/syntax/records.hpp"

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

struct DefinedRecord {
    const clang::RecordDecl* declaration;
    bool is_forced_into_memory;
};

/// Sees each declaration just before the code generator does.
class TreeEditor : public clang::ASTConsumer {
public:
    TreeEditor(bool stacks_cleanups, std::vector<DefinedRecord>& records)
        : stacks_cleanups_(stacks_cleanups), records_(records) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) {
            if (is_sound(*declaration)) {
                edit_bodies(*declaration, stacks_cleanups_);
            }
        }
        return true;
    }

    void HandleTagDeclDefinition(clang::TagDecl* tag) override {
        auto* record = clang::dyn_cast<clang::RecordDecl>(tag);
        if (record != nullptr && is_sound(*record) && !record->isDependentContext()) {
            records_.push_back({record, pass_in_memory_if_partly_set(*record)});
        }
    }

    /// As in GCC, a later declaration may give an array its length.
    void CompleteTentativeDefinition(clang::VarDecl* variable) override {
        const clang::QualType latest = variable->getMostRecentDecl()->getType();
        if (latest->isConstantArrayType()) {
            variable->setType(latest);
        }
    }

private:
    static bool is_sound(const clang::Decl& declaration) {
        return !declaration.isInvalidDecl() &&
               !declaration.getASTContext().getDiagnostics().hasErrorOccurred();
    }

    bool stacks_cleanups_;
    std::vector<DefinedRecord>& records_;
};

/// Comes before the file. Clang's own code for these builtins would ask the real processor.
std::string model_declarations(const clang::LangOptions& language) {
    constexpr const char* text = R"(# 1 "<built-in>" 3
{0} void __plait_cpu_init(void);
{0} {1} __plait_cpu_is(const char*);
{0} {1} __plait_cpu_supports(const char*);
{0} unsigned long long __plait_cycles_and_processor(unsigned*);
#define __builtin_cpu_init() __plait_cpu_init()
#define __builtin_cpu_is(name) __plait_cpu_is(name)
#define __builtin_cpu_supports(name) __plait_cpu_supports(name)
#define __builtin_ia32_rdtscp(processor) __plait_cycles_and_processor(processor)
)";
    return language.CPlusPlus ? fmt::format(text, "extern \"C\"", "bool")
                              : fmt::format(text, "", "_Bool") + cleanup_declarations;
}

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
    Action(std::shared_ptr<clang::CompilerInstance> compiler, bool stacks_cleanups)
        : compiler_(std::move(compiler)), stacks_cleanups_(stacks_cleanups) {}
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
        for (const DefinedRecord& record : records_) {
            describe(record, module);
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
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        preprocessor.setPredefines(model_declarations(compiler.getLangOpts()) +
                                   preprocessor.getPredefines());
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<TreeEditor>(stacks_cleanups_, records_));
        consumers.emplace_back(generator_);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

private:
    void describe(const DefinedRecord& defined, llvm::Module& module) {
        const clang::RecordDecl& record = *defined.declaration;
        const auto add_row = [&](const char* list, llvm::ArrayRef<std::uint64_t> numbers) {
            llvm::Type* type = clang::CodeGen::convertTypeForMemory(
                generator_->CGM(), record.getASTContext().getRecordType(&record));
            llvm::SmallVector<llvm::Metadata*> row{
                llvm::ConstantAsMetadata::get(llvm::PoisonValue::get(type))};
            for (const std::uint64_t number : numbers) {
                row.push_back(llvm::ConstantAsMetadata::get(
                    llvm::ConstantInt::get(llvm::Type::getInt64Ty(context_), number)));
            }
            module.getOrInsertNamedMetadata(list)->addOperand(llvm::MDNode::get(context_, row));
        };
        for (const auto [start, end] : bit_field_runs(record)) {
            add_row(bit_field_runs_metadata, {start, end});
        }
        if (may_be_partly_set(record)) {
            add_row(partly_set_metadata, {});
        }
        if (defined.is_forced_into_memory) {
            add_row(forced_into_memory_metadata, {});
        }
    }

    llvm::LLVMContext context_;
    std::shared_ptr<clang::CompilerInstance> compiler_;
    clang::CodeGenerator* generator_ = nullptr;
    IrUnit unit_;
    bool stacks_cleanups_;
    std::vector<DefinedRecord> records_;
};

Generator::Generator(std::shared_ptr<clang::CompilerInstance> compiler) {
    set_options(compiler->getCodeGenOpts());
    keep_fatal_overflow_check(compiler->getLangOpts(), compiler->getCodeGenOpts());
    compiler->getLangOpts().setTrivialAutoVarInit(
        clang::LangOptions::TrivialAutoVarInitKind::Uninitialized);
    // GCC promises only this order, where Clang's code would be seq_cst.
    compiler->getPreprocessorOpts().addMacroDef(
        "__sync_lock_test_and_set(at,value,...)=__atomic_exchange_n(at,value,__ATOMIC_ACQUIRE)");
    // The library's models end a thread without unwinding, which in C only cleanups can notice.
    clang::LangOptions& language = compiler->getLangOpts();
    const bool stacks_cleanups = !language.CPlusPlus && language.Exceptions;
    language.Exceptions = language.CPlusPlus && language.Exceptions;
    action_ = std::make_shared<Action>(std::move(compiler), stacks_cleanups);
}

clang::FrontendAction& Generator::action() {
    return *action_;
}

IrUnit Generator::finish() {
    return action_->finish(action_);
}

}  // namespace plait::frontend::cxx
