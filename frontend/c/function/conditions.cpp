#include "frontend/c/function/conditions.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;

void Conditions::branch(const Expr* expression, BlockId if_true, BlockId if_false) {
    expression = unwrapped(expression);
    if (const auto* negation = dyn_cast<clang::UnaryOperator>(expression);
        negation != nullptr && negation->getOpcode() == clang::UO_LNot) {
        branch(negation->getSubExpr(), if_false, if_true);
    } else if (const auto* both = dyn_cast<clang::BinaryOperator>(expression);
               both != nullptr && both->isLogicalOp()) {
        const BlockId second = builder_.new_block();
        const bool is_and = both->getOpcode() == clang::BO_LAnd;
        branch(both->getLHS(), is_and ? second : if_true, is_and ? if_false : second);
        builder_.enter(second);
        branch(both->getRHS(), if_true, if_false);
    } else {
        const Value holds =
            arithmetic_.truth({evaluator_.scalar(expression), expression->getType()});
        function_.move_to(expression->getExprLoc(), SiteKind::branch,
                          spelling(expression, context_));
        builder_.branch(holds, if_true, if_false);
    }
}

void Conditions::conditional(const clang::AbstractConditionalOperator* expression,
                             const std::function<void(const Expr*)>& take_arm) {
    if (const auto* shared = dyn_cast<clang::BinaryConditionalOperator>(expression)) {
        shared_operands_[shared->getOpaqueValue()] = evaluator_.scalar(shared->getCommon());
    }
    const BlockId if_true = builder_.new_block();
    const BlockId if_false = builder_.new_block();
    const BlockId after = builder_.new_block();
    branch(expression->getCond(), if_true, if_false);
    builder_.enter(if_true);
    take_arm(expression->getTrueExpr());
    builder_.jump(after);
    builder_.enter(if_false);
    take_arm(expression->getFalseExpr());
    builder_.fall_into(after);
}

Value Conditions::logical(const clang::BinaryOperator* expression) {
    const bool is_and = expression->getOpcode() == clang::BO_LAnd;
    const Value result = builder_.variable(1);
    const BlockId second = builder_.new_block();
    const BlockId after = builder_.new_block();
    builder_.assign(result, constant(1, is_and ? 0 : 1));
    branch(expression->getLHS(), is_and ? second : after, is_and ? after : second);
    builder_.enter(second);
    builder_.assign(result, arithmetic_.truth({evaluator_.scalar(expression->getRHS()),
                                               expression->getRHS()->getType()}));
    builder_.fall_into(after);
    return builder_.resize(builder_.read(result), layout_.width(expression->getType()));
}

std::optional<Value> Conditions::shared_operand(const Expr* expression) const {
    const auto found = shared_operands_.find(expression);
    return found != shared_operands_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace plait::frontend
