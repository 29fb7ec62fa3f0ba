#include "frontend/c/function/allocas.hpp"

namespace plait::frontend {

using clang::Expr;

void Allocas::begin_list() {
    function_.move_to(declaration_->getBody()->getBeginLoc(), SiteKind::object,
                      "the blocks of alloca");
    list_ = scopes_.allocate(Scopes::Lifetime::block, 8, 8);
    builder_.store(list_, word(0));
}

Value Allocas::allocate(const Expr* size) {
    return invoker_.call_model("__plait_alloca",
                               {list_, builder_.resize(evaluator_.scalar(size), address_width)},
                               address_width);
}

void Allocas::release() {
    invoker_.call_model("__plait_alloca_release", {list_}, 0);
}

}  // namespace plait::frontend
