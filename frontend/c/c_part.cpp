#include "frontend/c/c_part.hpp"

#include "frontend/c/program.hpp"
#include "frontend/c/types.hpp"

namespace plait::frontend {

const clang::ValueDecl* CDefinitions::find(const std::string& symbol, Provider provider) {
    Linker& linker = program_.linker();
    return provider == Provider::program ? linker.find_exported(symbol) : linker.find_model(symbol);
}

bool CDefinitions::defines(const std::string& symbol, Provider provider) {
    // A model is not parsed for the question alone.
    return provider == Provider::program ? find(symbol, provider) != nullptr
                                         : program_.linker().has_model(symbol);
}

std::optional<CFunction> CDefinitions::function(const std::string& symbol, Provider provider) {
    const auto* definition = clang::dyn_cast_or_null<clang::FunctionDecl>(find(symbol, provider));
    if (definition == nullptr) {
        return std::nullopt;
    }
    const auto size_if_aggregate = [&](clang::QualType type) {
        return is_aggregate(type) && !transparent_member(type)
                   ? std::optional(Layout(definition->getASTContext()).size(type))
                   : std::nullopt;
    };
    CFunction result{.id = program_.function(definition),
                     .aggregate_result = size_if_aggregate(definition->getReturnType())};
    for (const clang::ParmVarDecl* parameter : definition->parameters()) {
        result.aggregates.push_back(size_if_aggregate(parameter->getType()));
    }
    return result;
}

std::optional<Value> CDefinitions::variable(const std::string& symbol, Provider provider) {
    const auto* definition = clang::dyn_cast_or_null<clang::VarDecl>(find(symbol, provider));
    return definition != nullptr ? program_.variable_address(definition) : std::nullopt;
}

bool CDefinitions::is_mentioned(const std::string& symbol) {
    return program_.mentions(symbol);
}

FunctionId CDefinitions::thread_local_ender() {
    return program_.thread_local_ender();
}

void CDefinitions::check_callee(Builder& builder, Value pointer) {
    if (llvm::any_of(program_.linker().units(),
                     [](const Unit& unit) { return !unit.is_library; })) {
        program_.crossings().check(builder, Crossings::Caller::cxx, pointer);
    }
}

void CDefinitions::defer(std::function<void()> work) {
    program_.defer(std::move(work));
}

}  // namespace plait::frontend
