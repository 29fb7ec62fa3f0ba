// Clang's code generator decides, since the syntax tree also has references that no object file
// gets: from unused inline functions, and from behind a constant condition.
#include "frontend/c/symbols.hpp"

#include <clang/Basic/CodeGenOptions.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/thread.h>

#include <future>

#include "frontend/c/clang_ast.hpp"
#include "frontend/language.hpp"
#include "frontend/limits.hpp"
#include "frontend/parser.hpp"

namespace plait::frontend {
namespace {

bool has_common_symbols(const std::vector<std::string>& flags) {
    bool common = false;
    for (const std::string& flag : flags) {
        common = flag == "-fcommon" || (common && flag != "-fno-common");
    }
    return common;
}

ObjectSymbols symbols_in(const llvm::Module& module) {
    ObjectSymbols symbols;
    for (const llvm::GlobalValue& value : module.global_values()) {
        if (value.hasLocalLinkage() || value.hasAppendingLinkage() ||
            value.hasExternalWeakLinkage() || (value.isDeclaration() && value.use_empty())) {
            continue;
        }
        std::vector<std::string>& list = value.isDeclarationForLinker() ? symbols.undefined
                                         : value.hasCommonLinkage()     ? symbols.common
                                         : value.isWeakForLinker()      ? symbols.weak
                                                                        : symbols.strong;
        list.push_back(llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str());
    }
    return symbols;
}

ObjectSymbols symbols_of_file(SourceFile file) {
    // A call of `memcpy` must stay a reference to it.
    file.flags.insert(file.flags.end(), {"-fno-builtin", "-w"});
    const ParsedFile parsed = parse(file, is_cxx_file(file.path));
    if (parsed.context == nullptr) {
        throw CompileError(parsed.diagnostics);
    }
    if (parsed.code.module != nullptr) {
        return symbols_in(*parsed.code.module);
    }
    clang::ASTContext& context = *parsed.context;
    const clang::HeaderSearchOptions headers;
    const clang::PreprocessorOptions preprocessor;
    clang::CodeGenOptions options;
    options.NoCommon = !has_common_symbols(file.flags);
    llvm::LLVMContext llvm_context;
    const std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        context.getDiagnostics(), file.path, llvm::vfs::getRealFileSystem(), headers, preprocessor,
        options, llvm_context));
    generator->Initialize(context);
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
    }
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        auto* variable = clang::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && variable->getActingDefinition() == variable) {
            generator->CompleteTentativeDefinition(variable);
        }
    }
    generator->HandleTranslationUnit(context);
    if (generator->GetModule() == nullptr) {
        throw CompileError(file.path + ": error: Clang cannot make object code of this file, so " +
                           "what it needs of static libraries is unknown; link them with " +
                           "--target NAME:whole\n");
    }
    return symbols_in(*generator->GetModule());
}

}  // namespace

std::vector<ObjectSymbols> object_symbols(const Input& input) {
    std::packaged_task<std::vector<ObjectSymbols>()> task([&] {
        std::vector<ObjectSymbols> symbols;
        for (SourceFile& file : files_to_parse(input)) {
            symbols.push_back(symbols_of_file(std::move(file)));
        }
        return symbols;
    });
    std::future<std::vector<ObjectSymbols>> result = task.get_future();
    llvm::thread(std::optional(limits::stack_bytes), [&] { task(); }).join();
    return result.get();
}

}  // namespace plait::frontend
