#pragma once

#include <functional>
#include <map>
#include <vector>

#include "frontend/c/function/conditions.hpp"
#include "frontend/c/function/current_function.hpp"
#include "frontend/c/function/declarations.hpp"
#include "frontend/c/function/evaluator.hpp"
#include "frontend/c/function/inline_assembly.hpp"

namespace plait::frontend {

/// Blocks and control flow.
class Statements {
public:
    Statements(CurrentFunction& function, Evaluator& evaluator, Conditions& conditions,
               Declarations& declarations, InlineAssembly& assembly)
        : function_(function),
          evaluator_(evaluator),
          conditions_(conditions),
          declarations_(declarations),
          assembly_(assembly) {}

    /// `result` is a variable for a scalar, or the address for an aggregate. Continues where the
    /// returns meet.
    void body(const clang::CompoundStmt* body, Value result);
    void statement_expression(const clang::StmtExpr* expression,
                              const std::function<void(const clang::Expr*)>& take_result);

private:
    Scopes::Id open_block(const clang::Stmt* statement);
    void full_condition(const clang::Expr* expression, BlockId if_true, BlockId if_false);
    void statement(const clang::Stmt* statement);
    /// Lowers the statement as all that is left of `scope`.
    void block(const clang::Stmt* statement, Scopes::Id scope);
    void block(const clang::Stmt* statement) { block(statement, open_block(statement)); }
    void if_statement(const clang::IfStmt* statement);
    void loop(const clang::Stmt* statement, const clang::Expr* test_before, const clang::Stmt* body,
              const clang::Expr* step, const clang::Expr* test_after);
    void switch_statement(const clang::SwitchStmt* statement);
    void return_statement(const clang::ReturnStmt* statement);
    void computed_goto(const clang::IndirectGotoStmt* statement);
    Scopes::Target label_target(const clang::LabelDecl* label);

    CurrentFunction& function_;
    Evaluator& evaluator_;
    Conditions& conditions_;
    Declarations& declarations_;
    InlineAssembly& assembly_;
    ProgramLowering& program_ = function_.program();
    const clang::FunctionDecl* declaration_ = function_.declaration();
    const clang::ASTContext& context_ = function_.context();
    const Survey& survey_ = function_.survey();
    Builder& builder_ = function_.builder();
    Scopes& scopes_ = function_.scopes();

    std::map<const clang::LabelDecl*, Scopes::Target> labels_;
    std::map<const clang::Stmt*, Scopes::Target> cases_;
    std::vector<Scopes::Target> break_targets_;
    std::vector<Scopes::Target> continue_targets_;
    Scopes::Target return_target_ = 0;
    Value result_;
};

}  // namespace plait::frontend
