// Clang cuts a small struct into words, where plait's C passes its address. So a call between the
// languages that passes one has to be adapted or refused.
#pragma once

#include <map>
#include <optional>

#include "frontend/c/clang_ast.hpp"
#include "frontend/ir/builder.hpp"

namespace plait::frontend {

inline constexpr const char* crossing_refusal =
    "this call passes a small struct by value between C and C++, or gets one back, which is not "
    "modelled; pass a pointer to it instead";

bool is_passed_differently(clang::QualType type, const clang::ASTContext& context, bool is_result);

/// Refuses such calls through pointers, where only a run knows the callee's language.
class Crossings {
public:
    enum class Caller : std::uint8_t { c, cxx };

    explicit Crossings(Module& module) : module_(module) {}

    void add_c_function(FunctionId id, const clang::FunctionDecl* declaration);
    /// Before a call of `pointer` that passes such a value.
    void check(Builder& builder, Caller caller, Value pointer);
    /// Once all functions have their addresses.
    void finish();

private:
    Module& module_;
    /// Whether each passes such a value.
    std::map<FunctionId, bool> c_functions_;
    std::map<Caller, FunctionId> checks_;
};

}  // namespace plait::frontend
