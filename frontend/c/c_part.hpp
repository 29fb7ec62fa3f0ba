#pragma once

#include "frontend/c/clang_ast.hpp"
#include "frontend/cxx/linkage.hpp"

namespace plait::frontend {

class ProgramLowering;

/// Shows the C files and the C models to the lowering of C++.
class CDefinitions final : public CPart {
public:
    explicit CDefinitions(ProgramLowering& program) : program_(program) {}

    bool defines(const std::string& symbol, Provider provider) override;
    std::optional<CFunction> function(const std::string& symbol, Provider provider) override;
    std::optional<Value> variable(const std::string& symbol, Provider provider) override;
    bool is_mentioned(const std::string& symbol) override;
    FunctionId thread_local_ender() override;
    void check_callee(Builder& builder, Value pointer) override;
    void defer(std::function<void()> work) override;

private:
    const clang::ValueDecl* find(const std::string& symbol, Provider provider);

    ProgramLowering& program_;
};

}  // namespace plait::frontend
