#include "frontend/c/function/current_function.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::Stmt;

CurrentFunction::CurrentFunction(ProgramLowering& program, const clang::FunctionDecl* declaration,
                                 FunctionId id)
    : program_(program),
      declaration_(declaration),
      id_(id),
      context_(declaration->getASTContext()),
      layout_(context_),
      survey_(declaration, layout_),
      builder_(program.module(), id),
      scopes_(builder_),
      is_in_system_header_(
          context_.getSourceManager().isInSystemHeader(declaration->getLocation())) {
    if (!is_in_library()) {
        routes_.emplace(declaration, program.shapes());
    }
}

void CurrentFunction::move_to(clang::SourceLocation location, SiteKind kind, std::string text) {
    builder_.set_origin(program_.origin(declaration_,
                                        location.isValid() ? location : declaration_->getLocation(),
                                        kind, std::move(text)));
    Site& site = builder_.module().origins.back();
    site.in_system_header = is_in_system_header_;
    site.expression = node_;
    if (const Expr* lvalue =
            kind == SiteKind::access && routes_ ? lvalues_.lookup(location) : nullptr) {
        site.operands = routes_->of_lvalue(lvalue);
    }
}

void CurrentFunction::describe_pointee(const Expr* pointer) {
    if (routes_) {
        builder_.module().origins[builder_.origin()].operands = routes_->of_pointee(pointer);
    }
}

void CurrentFunction::describe_call(const clang::CallExpr* call) {
    if (routes_) {
        builder_.module().origins[builder_.origin()].operands = routes_->of_call(call);
    }
}

Value CurrentFunction::refuse(const Stmt* where, const std::string& reason) {
    const auto* expression = dyn_cast<Expr>(where);
    move_to(expression != nullptr ? expression->getExprLoc() : where->getBeginLoc());
    builder_.refuse(reason);
    return constant(expression != nullptr ? layout_.width(expression->getType()) : 1, 0);
}

Value CurrentFunction::refuse_construct(const Stmt* where) {
    const auto* expression = dyn_cast<Expr>(where);
    const std::string what = expression == nullptr
                                 ? "this kind of statement"
                                 : "the expression `" + spelling(expression, context_) + "`";
    return refuse(where, what +
                             " is not modelled; write it in standard C, with integers of up to 128 "
                             "bits, pointers and real numbers");
}

void CurrentFunction::full_expression(const std::function<void()>& lower) {
    const Scopes::Id scope = scopes_.open(Scopes::Kind::full_expression);
    lower();
    scopes_.close(scope);
}

}  // namespace plait::frontend
