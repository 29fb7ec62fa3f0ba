#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {

struct Call {
    /// Null for a call through `pointer`.
    const clang::FunctionDecl* callee = nullptr;
    std::string name = {};
    Value pointer = {};
    const clang::FunctionType* type = nullptr;
    std::vector<Operand> arguments = {};
    clang::QualType result_type = {};
    /// Where an aggregate result goes.
    std::optional<Value> result_address = {};
    bool uses_result = true;
};

/// Makes a call whose arguments have been evaluated: of the user's code, a model, a primitive of
/// the runtime or a pure function. An aggregate result's address is a first argument.
class Invoker {
public:
    Invoker(CurrentFunction& function, Arithmetic& arithmetic, Variadics& variadics)
        : function_(function), arithmetic_(arithmetic), variadics_(variadics) {}

    Value invoke(const Call& call);
    Value call_model(const std::string& name, std::vector<Value> arguments, unsigned width);

private:
    void check_nonnull(const Call& call, const clang::FunctionDecl* definition);
    /// With neither a definition nor `in_cxx`, the call goes through its pointer.
    Value invoke_instrumented(const Call& call, const clang::FunctionDecl* definition,
                              FunctionId in_cxx = none);
    [[nodiscard]] bool passes_differently(const Call& call) const;
    Value invoke_cxx(Call call, FunctionId callee);
    /// After a call that may have gone to C++.
    Value end_unwinding(Value result);
    [[nodiscard]] bool matches(const Call& call, const clang::FunctionDecl* definition) const;
    /// Whether the C library gets the call, and not a function of the program's.
    bool goes_to_library(const Call& call);
    Value invoke_system_call(Call call, const clang::FunctionDecl* model);
    Value invoke_undefined(const Call& call);
    Value invoke_pure(const Call& call, const std::string& symbol);

    CurrentFunction& function_;
    Arithmetic& arithmetic_;
    Variadics& variadics_;
    ProgramLowering& program_ = function_.program();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
