#include "frontend/c/function/statements.hpp"

#include "frontend/c/probes.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::QualType;
using clang::Stmt;

namespace {

/// A condition's value if it is constant. In a model, so is what the program mentions.
std::optional<bool> known_truth(const Expr* condition, CurrentFunction& function) {
    if (const auto number = condition->getIntegerConstantExpr(function.context())) {
        return number->getBoolValue();
    }
    if (!function.is_in_library()) {
        return std::nullopt;
    }
    condition = condition->IgnoreParenImpCasts();
    if (const auto* both = dyn_cast<clang::BinaryOperator>(condition);
        both != nullptr && both->isLogicalOp()) {
        const std::optional<bool> left = known_truth(both->getLHS(), function);
        const bool goes_on = both->getOpcode() == clang::BO_LAnd;
        return left == goes_on ? known_truth(both->getRHS(), function) : left;
    }
    const auto* call = dyn_cast<clang::CallExpr>(condition);
    llvm::StringRef name = call != nullptr && call->getDirectCallee() != nullptr
                               ? call->getDirectCallee()->getName()
                               : "";
    return name.consume_front("__plait_program_mentions_")
               ? std::optional(function.program().mentions(name.str()))
               : std::nullopt;
}

}  // namespace

void Statements::body(const clang::CompoundStmt* body, Value result) {
    result_ = result;
    return_target_ = scopes_.new_target();
    const Scopes::Id scope = open_block(body);
    for (const Stmt* child : body->body()) {
        statement(child);
    }
    function_.move_to(body->getEndLoc());
    scopes_.jump(return_target_, function_.ends_its_objects());
    scopes_.forget(scope);
    scopes_.arrive_at(return_target_);
}

void Statements::statement_expression(const clang::StmtExpr* expression,
                                      const std::function<void(const Expr*)>& take_result) {
    const clang::CompoundStmt* body = expression->getSubStmt();
    const Scopes::Id scope = open_block(body);
    for (const Stmt* child : body->body()) {
        if (child != body->getStmtExprResult() || expression->getType()->isVoidType()) {
            statement(child);
            continue;
        }
        while (!isa<Expr>(child)) {
            if (const auto* label = dyn_cast<clang::LabelStmt>(child)) {
                scopes_.arrive_at(label_target(label->getDecl()), true);
            }
            child = *child->child_begin();
        }
        function_.full_expression([&] { take_result(clang::cast<Expr>(child)); });
    }
    scopes_.close(scope);
}

Scopes::Id Statements::open_block(const Stmt* statement) {
    if (survey_.is_jumped_into(statement)) {
        return scopes_.open(Scopes::Kind::entered_block);
    }
    return scopes_.open(survey_.has_labels(statement) ? Scopes::Kind::block_with_labels
                                                      : Scopes::Kind::block);
}

void Statements::full_condition(const Expr* expression, BlockId if_true, BlockId if_false) {
    const Scopes::Id scope = scopes_.open(Scopes::Kind::full_expression);
    const BlockId true_edge = builder_.new_block();
    const BlockId false_edge = builder_.new_block();
    conditions_.branch(expression, true_edge, false_edge);
    for (const auto& [edge, target] :
         {std::pair{true_edge, if_true}, std::pair{false_edge, if_false}}) {
        builder_.enter(edge);
        scopes_.unwind(scope);
        builder_.jump(target);
    }
    scopes_.forget(scope);
}

void Statements::statement(const Stmt* statement) {
    const auto within = function_.enter(statement);
    function_.move_to(statement->getBeginLoc());
    if (does_work(statement)) {
        builder_.probe(ProbeKind::statement);
    }
    if (const auto* expression = dyn_cast<Expr>(statement)) {
        function_.full_expression([&] { evaluator_.discard(expression); });
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            declarations_.declare(declaration);
        }
    } else if (isa<clang::CompoundStmt>(statement)) {
        block(statement);
    } else if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
        if_statement(choice);
    } else if (const auto* while_loop = dyn_cast<clang::WhileStmt>(statement)) {
        loop(statement, while_loop->getCond(), while_loop->getBody(), nullptr, nullptr);
    } else if (const auto* do_loop = dyn_cast<clang::DoStmt>(statement)) {
        loop(statement, nullptr, do_loop->getBody(), nullptr, do_loop->getCond());
    } else if (const auto* for_loop = dyn_cast<clang::ForStmt>(statement)) {
        loop(statement, for_loop->getCond(), for_loop->getBody(), for_loop->getInc(), nullptr);
    } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
        switch_statement(selection);
    } else if (const auto* arm = dyn_cast<clang::SwitchCase>(statement)) {
        scopes_.arrive_at(cases_.at(arm));
        this->statement(arm->getSubStmt());
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
        scopes_.arrive_at(label_target(label->getDecl()), true);
        this->statement(label->getSubStmt());
    } else if (const auto* attributed = dyn_cast<clang::AttributedStmt>(statement)) {
        this->statement(attributed->getSubStmt());
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(statement)) {
        scopes_.jump(label_target(jump->getLabel()));
    } else if (const auto* computed = dyn_cast<clang::IndirectGotoStmt>(statement)) {
        computed_goto(computed);
    } else if (isa<clang::BreakStmt>(statement)) {
        scopes_.jump(break_targets_.back());
    } else if (isa<clang::ContinueStmt>(statement)) {
        scopes_.jump(continue_targets_.back());
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
        return_statement(exit);
    } else if (const auto* code = dyn_cast<clang::GCCAsmStmt>(statement)) {
        const auto leave = [&](const clang::LabelDecl* to) { scopes_.jump(label_target(to)); };
        function_.full_expression([&] { assembly_.lower(code, leave); });
    } else if (!isa<clang::NullStmt>(statement)) {
        function_.refuse_construct(statement);
    }
}

void Statements::block(const Stmt* statement, Scopes::Id scope) {
    if (const auto* compound = dyn_cast<clang::CompoundStmt>(statement)) {
        for (const Stmt* child : compound->body()) {
            this->statement(child);
        }
        function_.move_to(compound->getRBracLoc());
    } else {
        this->statement(statement);
    }
    scopes_.close(scope);
}

void Statements::if_statement(const clang::IfStmt* statement) {
    const Scopes::Id scope = open_block(statement);
    const BlockId then_block = builder_.new_block();
    const BlockId else_block = builder_.new_block();
    const BlockId after = builder_.new_block();
    full_condition(statement->getCond(), then_block, else_block);
    // Skipping a dead arm keeps the models and variables that only it uses out of the program.
    const std::optional<bool> known = known_truth(statement->getCond(), function_);
    const auto arm = [&](BlockId start, const Stmt* body, bool is_then) {
        builder_.enter(start);
        if (body != nullptr && (!known || *known == is_then || survey_.has_labels(body))) {
            block(body);
        } else {
            probe_dead_code(program_, declaration_, body);
        }
        builder_.jump(after);
    };
    arm(then_block, statement->getThen(), true);
    arm(else_block, statement->getElse(), false);
    builder_.enter(after);
    scopes_.close(scope);
}

void Statements::loop(const Stmt* statement, const Expr* test_before, const Stmt* body,
                      const Expr* step, const Expr* test_after) {
    const Scopes::Id scope = open_block(statement);
    if (const auto* for_loop = dyn_cast<clang::ForStmt>(statement);
        for_loop != nullptr && for_loop->getInit() != nullptr) {
        this->statement(for_loop->getInit());
    }
    const BlockId head = builder_.new_block();
    const BlockId done = builder_.new_block();
    const auto test = [&](const Expr* expression) {
        if (expression != nullptr) {
            const BlockId next = builder_.new_block();
            full_condition(expression, next, done);
            builder_.enter(next);
        }
    };
    break_targets_.push_back(scopes_.new_target());
    continue_targets_.push_back(scopes_.new_target());
    function_.move_to(statement->getBeginLoc());
    builder_.begin_loop_statement();
    builder_.fall_into_landmark(head);
    test(test_before);
    block(body);
    scopes_.arrive_at(continue_targets_.back());
    if (step != nullptr) {
        this->statement(step);
    }
    test(test_after);
    builder_.jump(head);
    builder_.end_loop_statement();
    builder_.enter(done);
    scopes_.arrive_at(break_targets_.back());
    break_targets_.pop_back();
    continue_targets_.pop_back();
    scopes_.close(scope);
}

void Statements::switch_statement(const clang::SwitchStmt* statement) {
    const Scopes::Id scope = open_block(statement);
    Value selector;
    function_.full_expression([&] { selector = evaluator_.scalar(statement->getCond()); });
    const auto number = [&](const Expr* expression) {
        const llvm::APSInt value = expression->EvaluateKnownConstInt(context_);
        return to_constant(value, selector.width, value.isSigned());
    };
    std::vector<const clang::SwitchCase*> arms;
    for (const auto* arm = statement->getSwitchCaseList(); arm != nullptr;
         arm = arm->getNextSwitchCase()) {
        arms.push_back(arm);
    }
    const Scopes::Target done = scopes_.new_target();
    Scopes::Target otherwise = done;
    for (const clang::SwitchCase* arm : llvm::reverse(arms)) {
        const Scopes::Target start = cases_[arm] = scopes_.new_target();
        const auto* numbered = dyn_cast<clang::CaseStmt>(arm);
        if (numbered == nullptr) {
            otherwise = start;
            continue;
        }
        function_.move_to(statement->getCond()->getExprLoc(), SiteKind::branch,
                          spelling(statement->getCond(), context_) + " is case " +
                              spelling(numbered->getLHS(), context_));
        const Value low = number(numbered->getLHS());
        Value matches = builder_.binary(PLAIT_EQ, selector, low);
        if (numbered->caseStmtIsGNURange()) {
            const plait_operator at_most =
                is_signed(statement->getCond()->getType()) ? PLAIT_SLE : PLAIT_ULE;
            const Value above = builder_.binary(at_most, low, selector);
            matches = builder_.binary(
                PLAIT_AND, above, builder_.binary(at_most, selector, number(numbered->getRHS())));
        }
        builder_.choose(matches, [&] { scopes_.jump(start); });
    }
    scopes_.jump(otherwise);
    break_targets_.push_back(done);
    block(statement->getBody(), scopes_.open(Scopes::Kind::switch_body));
    scopes_.arrive_at(done);
    break_targets_.pop_back();
    scopes_.close(scope);
}

void Statements::return_statement(const clang::ReturnStmt* statement) {
    const QualType type = declaration_->getReturnType();
    if (const Expr* value = statement->getRetValue()) {
        function_.full_expression([&] {
            if (is_aggregate(type)) {
                evaluator_.aggregate_into(
                    {.type = plain(type), .location = result_, .source = value}, value);
            } else if (is_scalar(type)) {
                builder_.assign(result_, evaluator_.scalar(value));
            } else {
                evaluator_.discard(value);
            }
        });
    }
    function_.move_to(statement->getBeginLoc());
    scopes_.jump(return_target_, function_.ends_its_objects());
}

void Statements::computed_goto(const clang::IndirectGotoStmt* statement) {
    Value target;
    function_.full_expression([&] { target = evaluator_.scalar(statement->getTarget()); });
    function_.move_to(statement->getBeginLoc(), SiteKind::branch,
                      spelling(statement->getTarget(), context_));
    for (const clang::LabelDecl* label : survey_.addressed_labels()) {
        builder_.choose(builder_.binary(PLAIT_EQ, target, program_.label_number(label)),
                        [&] { scopes_.jump(label_target(label)); });
    }
    builder_.fail(PLAIT_FAIL_CRASH, "a computed goto's target is no label of this function");
}

Scopes::Target Statements::label_target(const clang::LabelDecl* label) {
    const auto [entry, is_new] = labels_.try_emplace(label);
    if (is_new) {
        entry->second = scopes_.new_target();
    }
    return entry->second;
}

}  // namespace plait::frontend
