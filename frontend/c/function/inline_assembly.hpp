#pragma once

#include <functional>
#include <string>

#include "frontend/assembly/assembly.hpp"
#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/invoker.hpp"

namespace plait::frontend {

/// Passes an `asm` statement's operands to and from frontend/assembly.
class InlineAssembly {
public:
    InlineAssembly(CurrentFunction& function, Evaluator& evaluator, Accesses& accesses,
                   Invoker& invoker)
        : function_(function), evaluator_(evaluator), accesses_(accesses), invoker_(invoker) {}

    /// `jump` leaves for a label of `asm goto`.
    void lower(const clang::GCCAsmStmt* statement,
               const std::function<void(const clang::LabelDecl*)>& jump);

private:
    [[nodiscard]] unsigned width_of(clang::QualType type) const;
    AssemblyOperand describe(std::string constraint, const clang::Expr* expression);
    void place_in_memory(AssemblyOperand& operand, const Lvalue& lvalue,
                         const clang::GCCAsmStmt* statement);
    AssemblyOperand input(const clang::GCCAsmStmt* statement, unsigned index);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Accesses& accesses_;
    Invoker& invoker_;
    const clang::ASTContext& context_ = function_.context();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
