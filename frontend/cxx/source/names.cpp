#include "frontend/cxx/source/names.hpp"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <cstring>

namespace plait::frontend::cxx {
namespace {

std::string qualified(const llvm::DIScope* scope, const std::string& name) {
    if (scope == nullptr || llvm::isa<llvm::DIFile, llvm::DICompileUnit>(scope)) {
        return name;
    }
    if (const auto* function = llvm::dyn_cast<llvm::DISubprogram>(scope)) {
        return short_name(*function) + "::" + name;
    }
    const auto* space = llvm::dyn_cast<llvm::DINamespace>(scope);
    const bool is_left_out =
        scope->getName().empty() || (space != nullptr && space->getExportSymbols());
    return qualified(scope->getScope(),
                     is_left_out ? name : without_arguments(scope->getName()) + "::" + name);
}

std::string demangled_name(llvm::StringRef symbol) {
    std::string mangled = symbol.str();
    llvm::ItaniumPartialDemangler demangler;
    if (!symbol.starts_with("_Z") || demangler.partialDemangle(mangled.c_str())) {
        return mangled;
    }
    const std::unique_ptr<char, decltype(&std::free)> name(
        demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                               : demangler.finishDemangle(nullptr, nullptr),
        &std::free);
    std::string text = without_arguments(name.get());
    for (const std::string_view noise :
         {"__cxx11::", "_V2::", "[abi:cxx11]", "(anonymous namespace)::"}) {
        for (std::size_t at = 0; (at = text.find(noise)) != std::string::npos;) {
            text.erase(at, noise.size());
        }
    }
    return text;
}

}  // namespace

std::string without_arguments(llvm::StringRef name) {
    std::string text;
    for (unsigned depth = 0; !name.empty(); name = name.drop_front()) {
        if (depth == 0 && text.ends_with("operator")) {
            const llvm::StringRef signs =
                name.take_while([](char sign) { return llvm::StringRef("<>=-").contains(sign); });
            if (!signs.empty()) {
                text += signs;
                name = name.drop_front(signs.size() - 1);
                continue;
            }
        }
        depth += name.front() == '<' ? 1 : 0;
        if (depth == 0) {
            text += name.front();
        } else if (name.front() == '>') {
            --depth;
        }
    }
    return text;
}

std::string short_name(const llvm::DISubprogram& function) {
    const std::string name = without_arguments(function.getName());
    const llvm::DIScope* scope = function.getScope();
    const bool is_lambda =
        name == "operator()" && llvm::isa<llvm::DICompositeType>(scope) && scope->getName().empty();
    std::string text = qualified(scope, is_lambda ? "lambda" : name);
    // Users know these bases by the classes that derive from them.
    for (const auto& [base, known] : {std::pair{"std::__atomic_base::", "std::atomic::"},
                                      {"std::__atomic_float::", "std::atomic::"},
                                      {"std::__atomic_ref::", "std::atomic_ref::"},
                                      {"std::__shared_ptr_access::", "std::shared_ptr::"},
                                      {"std::__shared_ptr::", "std::shared_ptr::"},
                                      {"std::__basic_future::", "std::future::"},
                                      {"std::basic_string::", "std::string::"}}) {
        if (text.starts_with(base)) {
            text.replace(0, std::strlen(base), known);
        }
    }
    return text;
}

std::string short_name(const llvm::GlobalValue& symbol) {
    const llvm::StringRef name = llvm::GlobalValue::dropLLVMManglingEscape(symbol.getName());
    if (name.starts_with("__cxx_global_") || name.starts_with("_GLOBAL__") ||
        name == "__tls_init") {
        return name.contains("dtor") ? "static destruction" : "static initialisation";
    }
    const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
    const llvm::DISubprogram* source = function != nullptr ? function->getSubprogram() : nullptr;
    return source != nullptr && !source->getName().empty() ? short_name(*source)
                                                           : demangled_name(name);
}

std::string full_name(llvm::StringRef symbol) {
    return symbol.starts_with("_Z") ? llvm::demangle(symbol) : symbol.str();
}

}  // namespace plait::frontend::cxx
