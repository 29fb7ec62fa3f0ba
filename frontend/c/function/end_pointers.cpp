#include "frontend/c/function/end_pointers.hpp"

#include <map>

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;

namespace {

class EndPointers {
public:
    void visit(const clang::Stmt* statement) {
        if (statement == nullptr) {
            return;
        }
        if (const clang::VarDecl* local = local_pointer(statement)) {
            ++other_uses_[local];
        }
        if (const auto* operation = dyn_cast<clang::BinaryOperator>(statement);
            operation != nullptr && operation->getRHS()->getType()->isPointerType() &&
            (operation->isComparisonOp() || operation->getOpcode() == clang::BO_Sub)) {
            for (const Expr* operand : {operation->getLHS(), operation->getRHS()}) {
                add_subscripts(operand);
                if (const clang::VarDecl* local = local_pointer(operand->IgnoreParenImpCasts())) {
                    --other_uses_[local];
                }
            }
        }
        for (const clang::Stmt* child : statement->children()) {
            visit(child);
        }
    }

    std::set<const Expr*> finish() {
        for (const auto& [local, count] : other_uses_) {
            if (count == 0 && local->hasInit() && !local->hasAttr<clang::CleanupAttr>()) {
                add_subscripts(local->getInit());
            }
        }
        return std::move(subscripts_);
    }

private:
    static const clang::VarDecl* local_pointer(const clang::Stmt* statement) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(statement);
        const auto* variable =
            name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
        return variable != nullptr && variable->hasLocalStorage() &&
                       variable->getType()->isPointerType()
                   ? variable
                   : nullptr;
    }

    /// The operand, if `expression` computes an address from the operand's with no access.
    static const Expr* source_of_address(const Expr* expression) {
        if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
            return element->getBase();
        }
        if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
            return member->getBase();
        }
        if (const auto* address = dyn_cast<clang::UnaryOperator>(expression)) {
            return address->getOpcode() == clang::UO_AddrOf ? address->getSubExpr() : nullptr;
        }
        const auto* conversion = dyn_cast<clang::CastExpr>(expression);
        return conversion != nullptr && llvm::is_contained({clang::CK_ArrayToPointerDecay,
                                                            clang::CK_BitCast, clang::CK_NoOp},
                                                           conversion->getCastKind())
                   ? conversion->getSubExpr()
                   : nullptr;
    }

    void add_subscripts(const Expr* pointer) {
        for (const Expr* step = pointer; step != nullptr; step = source_of_address(step)) {
            step = step->IgnoreParens();
            if (clang::isa<clang::ArraySubscriptExpr>(step)) {
                subscripts_.insert(step);
            }
        }
    }

    /// How often each local is named, other than to compare or subtract it.
    std::map<const clang::VarDecl*, int> other_uses_;
    std::set<const Expr*> subscripts_;
};

}  // namespace

std::set<const Expr*> subscripts_of_end_pointers(const clang::Stmt* body) {
    EndPointers pointers;
    pointers.visit(body);
    return pointers.finish();
}

}  // namespace plait::frontend
