#include "frontend/c/function.hpp"
#include "frontend/c/probes.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::isa;

FunctionLowering::FunctionLowering(ProgramLowering& program, const clang::FunctionDecl* declaration,
                                   FunctionId id)
    : program_(program),
      declaration_(declaration),
      context_(declaration->getASTContext()),
      layout_(context_),
      survey_(declaration->getBody(), layout_),
      builder_(program.module(), id),
      scopes_(builder_) {}

void FunctionLowering::move_to(clang::SourceLocation location, SiteKind kind, std::string text) {
    builder_.set_origin(program_.origin(declaration_,
                                        location.isValid() ? location : declaration_->getLocation(),
                                        kind, std::move(text)));
}

Value FunctionLowering::refuse(const Stmt* where, const std::string& reason) {
    const auto* expression = dyn_cast<Expr>(where);
    move_to(expression != nullptr ? expression->getExprLoc() : where->getBeginLoc());
    builder_.refuse(reason);
    return constant(expression != nullptr ? layout_.width(expression->getType()) : 1, 0);
}

Value FunctionLowering::refuse_construct(const Stmt* where) {
    const auto* expression = dyn_cast<Expr>(where);
    const std::string what = expression == nullptr
                                 ? "this kind of statement"
                                 : "the expression `" + spelling(expression, context_) + "`";
    return refuse(where, what +
                             " is not modelled; write it in standard C, with integers of up to 128 "
                             "bits, pointers and real numbers");
}

void FunctionLowering::lower_body() {
    const auto* body = clang::dyn_cast_or_null<clang::CompoundStmt>(declaration_->getBody());
    if (body == nullptr) {
        builder_.refuse(
            "'" + declaration_->getNameAsString() +
            "' is chosen at load time, which is not modelled; call one version directly");
        return;
    }
    for (const auto* annotation : declaration_->specific_attrs<clang::AnnotateAttr>()) {
        if (llvm::StringRef text = annotation->getAnnotation();
            text.consume_front("plait.stand_in:")) {
            builder_.function().stand_ins.push_back(text.str());
        }
    }
    builder_.probe(ProbeKind::function);
    receive_parameters();
    // Other threads may still use the entry function's locals until the program has exited.
    const bool ends_objects = !program_.is_entry(declaration_);
    if (survey_.uses_alloca()) {
        move_to(body->getBeginLoc(), SiteKind::object, "the blocks of alloca");
        alloca_list_ = scopes_.allocate(Scopes::Lifetime::block, 8, 8);
        builder_.store(alloca_list_, word(0));
    }
    return_target_ = scopes_.new_target();
    const Scopes::Id scope = open_block(body);
    for (const Stmt* child : body->body()) {
        statement(child);
    }
    move_to(body->getEndLoc());
    scopes_.jump(return_target_, ends_objects);
    scopes_.forget(scope);

    scopes_.place(return_target_);
    if (survey_.uses_alloca() && ends_objects) {
        call_model("__plait_alloca_release", {alloca_list_}, 0);
    }
    scopes_.unwind(Scopes::outermost, ends_objects);
    builder_.give_back(is_scalar(declaration_->getReturnType()) ? result_ : word(0));
    scopes_.finish();
}

void FunctionLowering::receive_parameters() {
    const QualType result_type = declaration_->getReturnType();
    if (is_aggregate(result_type)) {
        result_ = builder_.parameter(address_width);
    } else {
        result_ = builder_.variable(layout_.width(result_type));
        builder_.assign(result_, constant(result_.width, 0));
    }
    for (const clang::ParmVarDecl* parameter : declaration_->parameters()) {
        const QualType type = parameter->getType();
        if (const std::optional<QualType> member = transparent_member(type)) {
            const Value value = builder_.parameter(layout_.width(*member));
            Place local = create_variable(parameter);
            local.type = *member;
            store(local, value);
            continue;
        }
        if (is_aggregate(type)) {
            // The caller has made the copy.
            locals_[parameter] = {.type = type, .location = builder_.parameter(address_width)};
            continue;
        }
        const QualType passed =
            parameter->isKNRPromoted() && is_floating(type) ? context_.DoubleTy : type;
        const Value value = convert({builder_.parameter(layout_.width(passed)), passed}, type);
        Place local = create_variable(parameter);
        local.type = plain(type);
        store(local, value);
        full_expression([&] { capture_sizes(parameter->getOriginalType()); });
    }
    if (declaration_->isVariadic()) {
        variadic_arguments_ = builder_.parameter(address_width);
    }
}

Scopes::Id FunctionLowering::open_block(const Stmt* statement) {
    if (survey_.is_jumped_into(statement)) {
        return scopes_.open(Scopes::Kind::entered_block);
    }
    return scopes_.open(survey_.has_labels(statement) ? Scopes::Kind::block_with_labels
                                                      : Scopes::Kind::block);
}

void FunctionLowering::full_expression(const std::function<void()>& lower) {
    const Scopes::Id scope = scopes_.open(Scopes::Kind::full_expression);
    lower();
    scopes_.close(scope);
}

void FunctionLowering::full_condition(const Expr* expression, BlockId if_true, BlockId if_false) {
    const Scopes::Id scope = scopes_.open(Scopes::Kind::full_expression);
    const BlockId true_edge = builder_.new_block();
    const BlockId false_edge = builder_.new_block();
    condition(expression, true_edge, false_edge);
    for (const auto& [edge, target] :
         {std::pair{true_edge, if_true}, std::pair{false_edge, if_false}}) {
        builder_.enter(edge);
        scopes_.unwind(scope);
        builder_.jump(target);
    }
    scopes_.forget(scope);
}

void FunctionLowering::statement(const Stmt* statement) {
    move_to(statement->getBeginLoc());
    if (does_work(statement)) {
        builder_.probe(ProbeKind::statement);
    }
    if (const auto* expression = dyn_cast<Expr>(statement)) {
        full_expression([&] { discard(expression); });
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            declare(declaration);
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
        builder_.fall_into(cases_.at(arm));
        this->statement(arm->getSubStmt());
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
        scopes_.place(label_target(label->getDecl()), true);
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
        full_expression([&] { assembly(code); });
    } else if (!isa<clang::NullStmt>(statement)) {
        refuse_construct(statement);
    }
}

void FunctionLowering::block(const Stmt* statement) {
    const Scopes::Id scope = open_block(statement);
    if (const auto* compound = dyn_cast<clang::CompoundStmt>(statement)) {
        for (const Stmt* child : compound->body()) {
            this->statement(child);
        }
        move_to(compound->getRBracLoc());
    } else {
        this->statement(statement);
    }
    scopes_.close(scope);
}

void FunctionLowering::if_statement(const clang::IfStmt* statement) {
    const Scopes::Id scope = open_block(statement);
    const BlockId then_block = builder_.new_block();
    const BlockId else_block = builder_.new_block();
    const BlockId after = builder_.new_block();
    full_condition(statement->getCond(), then_block, else_block);
    // Skipping a dead arm keeps the models and variables that only it uses out of the program.
    const auto known = statement->getCond()->getIntegerConstantExpr(context_);
    const auto arm = [&](BlockId start, const Stmt* body, bool is_then) {
        builder_.enter(start);
        if (body != nullptr &&
            (!known || known->getBoolValue() == is_then || survey_.has_labels(body))) {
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

void FunctionLowering::loop(const Stmt* statement, const Expr* test_before, const Stmt* body,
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
    move_to(statement->getBeginLoc());
    builder_.fall_into_landmark(head);
    test(test_before);
    block(body);
    scopes_.place(continue_targets_.back());
    if (step != nullptr) {
        this->statement(step);
    }
    test(test_after);
    builder_.jump(head);
    builder_.enter(done);
    scopes_.place(break_targets_.back());
    break_targets_.pop_back();
    continue_targets_.pop_back();
    scopes_.close(scope);
}

void FunctionLowering::switch_statement(const clang::SwitchStmt* statement) {
    const Scopes::Id scope = open_block(statement);
    Value selector;
    full_expression([&] { selector = scalar(statement->getCond()); });
    const auto number = [&](const Expr* expression) {
        const llvm::APSInt value = expression->EvaluateKnownConstInt(context_);
        return to_constant(value, selector.width, value.isSigned());
    };
    std::vector<const clang::SwitchCase*> arms;
    for (const auto* arm = statement->getSwitchCaseList(); arm != nullptr;
         arm = arm->getNextSwitchCase()) {
        arms.push_back(arm);
    }
    const BlockId done = builder_.new_block();
    BlockId otherwise = done;
    for (const clang::SwitchCase* arm : llvm::reverse(arms)) {
        const BlockId start = cases_[arm] = builder_.new_block();
        const auto* numbered = dyn_cast<clang::CaseStmt>(arm);
        if (numbered == nullptr) {
            otherwise = start;
            continue;
        }
        move_to(statement->getCond()->getExprLoc(), SiteKind::branch,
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
        builder_.choose(matches, [&] { builder_.jump(start); });
    }
    builder_.jump(otherwise);
    break_targets_.push_back(scopes_.new_target());
    block(statement->getBody());
    builder_.fall_into(done);
    scopes_.place(break_targets_.back());
    break_targets_.pop_back();
    scopes_.close(scope);
}

void FunctionLowering::return_statement(const clang::ReturnStmt* statement) {
    const QualType type = declaration_->getReturnType();
    if (const Expr* value = statement->getRetValue()) {
        full_expression([&] {
            if (is_aggregate(type)) {
                aggregate_into({.type = plain(type), .location = result_, .source = value}, value);
            } else if (is_scalar(type)) {
                builder_.assign(result_, scalar(value));
            } else {
                discard(value);
            }
        });
    }
    move_to(statement->getBeginLoc());
    scopes_.jump(return_target_, !program_.is_entry(declaration_));
}

void FunctionLowering::computed_goto(const clang::IndirectGotoStmt* statement) {
    Value target;
    full_expression([&] { target = scalar(statement->getTarget()); });
    move_to(statement->getBeginLoc(), SiteKind::branch, spelling(statement->getTarget(), context_));
    for (const clang::LabelDecl* label : survey_.addressed_labels()) {
        builder_.choose(builder_.binary(PLAIT_EQ, target, program_.label_number(label)),
                        [&] { scopes_.jump(label_target(label)); });
    }
    builder_.fail(PLAIT_FAIL_CRASH, "a computed goto's target is no label of this function");
}

Scopes::Target FunctionLowering::label_target(const clang::LabelDecl* label) {
    const auto [entry, is_new] = labels_.try_emplace(label);
    if (is_new) {
        entry->second = scopes_.new_target();
    }
    return entry->second;
}

void FunctionLowering::statement_expression(const clang::StmtExpr* expression,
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
                scopes_.place(label_target(label->getDecl()), true);
            }
            child = *child->child_begin();
        }
        full_expression([&] { take_result(clang::cast<Expr>(child)); });
    }
    scopes_.close(scope);
}

}  // namespace plait::frontend
