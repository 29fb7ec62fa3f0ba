#include "frontend/orders/find_knobs.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "frontend/c/probes.hpp"
#include "frontend/c/program.hpp"
#include "frontend/orders/rewrites.hpp"

namespace plait::frontend {
namespace {

using clang::dyn_cast;
using clang::Expr;
using clang::FunctionDecl;
using clang::isa;
using clang::Stmt;
using runtime::MemoryOrder;

/// A node of a syntax tree, with what it takes to rewrite it.
struct Node {
    const SourceText* text;
    const FunctionDecl* function;
    const Stmt* statement;
    Surroundings around;
};

/// A parameter of a function, which may be declared in several translation units.
using Parameter = std::tuple<const void*, std::string, unsigned>;

Parameter parameter_of(const FunctionDecl* function, unsigned index) {
    if (!function->isExternallyVisible()) {
        return {function->getCanonicalDecl(), "", index};
    }
    return {nullptr,
            function->getQualifiedNameAsString() +
                (function->isExternC() ? "" : function->getType().getCanonicalType().getAsString()),
            index};
}

std::optional<MemoryOrder> constant_order(const Expr* argument, const clang::ASTContext& context) {
    // By the value of `__ATOMIC_RELAXED` and the rest.
    constexpr std::array by_value{MemoryOrder::relaxed, MemoryOrder::acquire, MemoryOrder::acquire,
                                  MemoryOrder::release, MemoryOrder::acq_rel, MemoryOrder::seq_cst};
    Expr::EvalResult result;
    if (!argument->EvaluateAsInt(result, context) || result.Val.getInt().uge(by_value.size())) {
        return std::nullopt;
    }
    return by_value.at(result.Val.getInt().getZExtValue());
}

std::string operation_text(OrderRole role, const std::string& object) {
    switch (role) {
        case OrderRole::load: return "the load of " + object;
        case OrderRole::store: return "the store to " + object;
        case OrderRole::update: return "the update of " + object;
        case OrderRole::failure: return "the failing compare-and-swap on " + object;
        case OrderRole::fence: break;
    }
    return "the fence";
}

/// Whether the statement may touch memory that another thread has.
bool may_share(const Stmt* statement) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(statement);
    const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    const auto* unary = dyn_cast<clang::UnaryOperator>(statement);
    return isa<clang::CallExpr, clang::AtomicExpr, clang::MemberExpr, clang::ArraySubscriptExpr,
               clang::AsmStmt, clang::ReturnStmt>(statement) ||
           (variable != nullptr &&
            (!variable->hasLocalStorage() || variable->getType()->isAtomicType())) ||
           (unary != nullptr && unary->getOpcode() == clang::UO_Deref) ||
           llvm::any_of(statement->children(),
                        [](const Stmt* child) { return child != nullptr && may_share(child); });
}

bool uses_value_of(const Node& node, const Stmt* child) {
    const Stmt* parent = node.statement;
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(parent);
        binary != nullptr && binary->isCommaOp()) {
        return child == binary->getRHS() && node.around.uses_value;
    }
    if (const auto* block = dyn_cast<clang::CompoundStmt>(parent)) {
        return isa<clang::StmtExpr>(node.around.parent) && child == block->body_back();
    }
    if (const auto* loop = dyn_cast<clang::ForStmt>(parent)) {
        return child == loop->getCond();
    }
    if (const auto* loop = dyn_cast<clang::WhileStmt>(parent)) {
        return child != loop->getBody();
    }
    if (const auto* loop = dyn_cast<clang::CXXForRangeStmt>(parent)) {
        return child != loop->getBody();
    }
    if (const auto* loop = dyn_cast<clang::DoStmt>(parent)) {
        return child != loop->getBody();
    }
    if (const auto* choice = dyn_cast<clang::IfStmt>(parent)) {
        return child == choice->getCond();
    }
    if (const auto* cast = dyn_cast<clang::CastExpr>(parent)) {
        return cast->getCastKind() != clang::CK_ToVoid;
    }
    return isa<clang::ParenExpr, clang::FullExpr>(parent)
               ? node.around.uses_value
               : !isa<clang::SwitchCase, clang::LabelStmt>(parent);
}

class KnobFinder {
public:
    /// Templates count by their instantiations. A lambda is a member of a class in its function.
    void walk_declaration(const SourceText& text, const clang::Decl* declaration) {
        const clang::ASTContext& context = text.context();
        if (declaration == nullptr || !walked_.insert(declaration).second ||
            (context.getLangOpts().CPlusPlus &&
             context.getSourceManager().isInSystemHeader(declaration->getLocation()))) {
            return;
        }
        const auto walk_all = [&](const auto& declarations) {
            for (const clang::Decl* inner : declarations) {
                walk_declaration(text, inner);
            }
        };
        const auto* scope = dyn_cast<clang::DeclContext>(declaration);
        if (const auto* functions = dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
            walk_all(functions->specializations());
        } else if (const auto* classes = dyn_cast<clang::ClassTemplateDecl>(declaration)) {
            walk_all(classes->specializations());
        } else if (const auto* friendship = dyn_cast<clang::FriendDecl>(declaration)) {
            walk_declaration(text, friendship->getFriendDecl());
        } else if (scope != nullptr && !scope->isDependentContext()) {
            if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
                walk_function(text, function);
            }
            walk_all(scope->decls());
        }
    }

    Knobs finish() && {
        follow_parameters();
        Knobs knobs{{}, std::move(forwarding_), {}};
        std::map<Place, std::size_t> numbers;
        for (auto& [place, knob] : knobs_) {
            numbers.emplace(place, knobs.all.size());
            knobs.all.push_back(std::move(knob));
        }
        for (const auto& [success, failure] : exchanges_) {
            if (success != failure) {
                knobs.all[numbers.at(failure)].successes.insert(numbers.at(success));
            }
        }
        return knobs;
    }

private:
    /// The file, line and column, and what tells apart the knobs that begin there.
    using Place = std::tuple<std::string, unsigned, unsigned, std::size_t, std::string>;

    void walk_function(const SourceText& text, const FunctionDecl* function) {
        const Stmt* body = function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
        if (body == nullptr) {
            return;
        }
        if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
            for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
                walk({&text, function, initialiser->getInit(), {body, true, 1}});
            }
        }
        walk({&text, function, body, {body, false, 1}});
    }

    void walk(const Node& node) {
        const Stmt* statement = node.statement;
        if (isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(statement)) {
            return;
        }
        if (const auto* expression = dyn_cast<Expr>(statement)) {
            visit(node, expression);
        }
        const auto* selection = dyn_cast<clang::GenericSelectionExpr>(statement);
        const auto* choice = dyn_cast<clang::ChooseExpr>(statement);
        const auto* lambda = dyn_cast<clang::LambdaExpr>(statement);
        for (const Stmt* child : statement->children()) {
            if (child == nullptr || (lambda != nullptr && child == lambda->getBody()) ||
                (selection != nullptr && child != selection->getResultExpr()) ||
                (choice != nullptr && child != choice->getChosenSubExpr())) {
                continue;
            }
            // What only converts or brackets a value does not tell who wrote the access.
            const Stmt* parent =
                isa<clang::ImplicitCastExpr>(statement) ? node.around.parent : statement;
            const Node inner{node.text,
                             node.function,
                             child,
                             {parent, uses_value_of(node, child), node.around.depth + 1}};
            if (isa<clang::CompoundStmt>(statement) && does_work(child) && may_share(child)) {
                add_vacancy(inner);
            }
            walk(inner);
        }
    }

    void visit(const Node& node, const Expr* expression) {
        const clang::ASTContext& context = node.text->context();
        const auto* call = dyn_cast<clang::CallExpr>(expression);
        if (const std::optional<AtomicOperator> access = atomic_operator(expression)) {
            const std::string name = spelling(access->object->IgnoreParens(), context);
            add({.order = MemoryOrder::seq_cst,
                 .rewrite = rewrite_operator(*node.text, expression, *access, node.around),
                 .uses = {use_at(node, access->role, operation_text(access->role, name))}});
        } else if (const std::optional<AtomicCall> atomic = atomic_call(expression, context)) {
            visit_call(node, *atomic);
        } else if (call != nullptr && call->getDirectCallee() != nullptr &&
                   !isa<clang::CXXOperatorCallExpr>(call)) {
            calls_.push_back(node);
        }
    }

    static KnobUse use_at(const Node& node, OrderRole role, std::string text) {
        const auto* expression = dyn_cast<Expr>(node.statement);
        return {node.text->site_of(node.statement,
                                   expression != nullptr ? expression->getExprLoc()
                                                         : node.statement->getBeginLoc(),
                                   node.function, std::move(text)),
                role};
    }

    void visit_call(const Node& node, const AtomicCall& call) {
        const bool has_two =
            call.is_exchange && (call.order == nullptr || call.failure_order != nullptr);
        const auto take = [&](const Expr* argument, OrderRole role) -> std::optional<Place> {
            KnobUse use = use_at(node, role, operation_text(role, call.object));
            use.decides_failure = call.is_exchange && !has_two;
            if (argument != nullptr) {
                return take_order(node, argument, {use});
            }
            return add({.order = MemoryOrder::seq_cst,
                        .rewrite = rewrite_call(*node.text, clang::cast<Expr>(node.statement), role,
                                                node.around),
                        .uses = {use}});
        };
        const std::optional<Place> success = take(call.order, call.role);
        const std::optional<Place> failure =
            has_two ? take(call.failure_order, OrderRole::failure) : std::nullopt;
        if (success && failure) {
            exchanges_.emplace_back(*success, *failure);
        }
    }

    /// `uses` get their order from `argument` of the node. The first is the node's own.
    std::optional<Place> take_order(const Node& node, const Expr* argument,
                                    std::vector<KnobUse> uses) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenCasts());
        if (const auto* parameter =
                name != nullptr ? dyn_cast<clang::ParmVarDecl>(name->getDecl()) : nullptr) {
            std::vector<KnobUse>& reached =
                passed_on_[parameter_of(clang::cast<FunctionDecl>(parameter->getDeclContext()),
                                        parameter->getFunctionScopeIndex())];
            for (KnobUse& use : uses) {
                use.is_indirect = true;
                if (use.argument == 0 && llvm::none_of(reached, [&](const KnobUse& known) {
                        return known.site.expression == use.site.expression &&
                               position_of(known.site) == position_of(use.site) &&
                               known.role == use.role;
                    })) {
                    reached.push_back(use);
                    forwarding_.push_back(use);
                }
            }
            return std::nullopt;
        }
        const std::optional<MemoryOrder> order = constant_order(argument, node.text->context());
        if (!order) {
            add({.order = MemoryOrder::seq_cst,
                 .rewrite = {.obstacle = "its order is computed when the program runs"},
                 .uses = std::move(uses)});
            return std::nullopt;
        }
        const auto* operation = clang::cast<Expr>(node.statement);
        KnobUse& own = uses.front();
        Rewrite rewrite =
            rewrite_argument(*node.text, operation, argument, *order, own.role, node.around);
        if (own.role == OrderRole::fence && own.argument == 0) {
            // Lowering leaves a relaxed fence out.
            own.is_vacant = order == MemoryOrder::relaxed;
            if (isa<clang::CompoundStmt>(node.around.parent) && !node.around.uses_value) {
                rewrite.removal = removal_of(*node.text, operation);
            }
        }
        return add({.order = *order, .rewrite = std::move(rewrite), .uses = std::move(uses)});
    }

    /// A call that passes on its own parameter makes its function a wrapper too.
    void follow_parameters() {
        const auto visit_calls = [this](bool passing_on) {
            for (const Node& node : calls_) {
                const auto* call = clang::cast<clang::CallExpr>(node.statement);
                for (unsigned index = 0; index < call->getNumArgs(); ++index) {
                    const auto found =
                        passed_on_.find(parameter_of(call->getDirectCallee(), index));
                    const auto* name =
                        dyn_cast<clang::DeclRefExpr>(call->getArg(index)->IgnoreParenCasts());
                    if (found != passed_on_.end() && !found->second.empty() &&
                        passing_on ==
                            (name != nullptr && isa<clang::ParmVarDecl>(name->getDecl()))) {
                        take_argument(node, index, found->second);
                    }
                }
            }
        };
        for (std::size_t known = 0; known < forwarding_.size();) {
            known = forwarding_.size();
            visit_calls(true);
        }
        visit_calls(false);
    }

    void take_argument(const Node& node, unsigned index, std::vector<KnobUse> uses) {
        const auto* call = clang::cast<clang::CallExpr>(node.statement);
        const OrderRole role = uses.front().role;
        KnobUse own =
            use_at(node, role,
                   (role == OrderRole::failure ? "the failure order of " : "the call of ") +
                       call->getDirectCallee()->getNameAsString());
        own.argument = call->getNumArgs() - index;
        uses.insert(uses.begin(), std::move(own));
        take_order(node, call->getArg(index), std::move(uses));
    }

    void add_vacancy(const Node& node) {
        // C++ has a probe for each line, and not for each statement.
        if (const std::optional<TextSpan> start = node.text->start_of(node.statement);
            node.text->context().getLangOpts().CPlusPlus &&
            !(start && node.text->line_before(*start).trim().empty())) {
            return;
        }
        KnobUse use{node.text->site_of(node.statement, node.statement->getBeginLoc(), node.function,
                                       "the fence"),
                    OrderRole::fence};
        use.is_vacant = true;
        if (Rewrite rewrite = fence_before(*node.text, node.statement); rewrite.obstacle.empty()) {
            add({.adds_fence = true, .rewrite = std::move(rewrite), .uses = {std::move(use)}});
        }
    }

    Place add(Knob knob) {
        const Rewrite& rewrite = knob.rewrite;
        const KnobUse& use = knob.uses.front();
        const bool is_second = rewrite.is_implicit && use.role == OrderRole::failure;
        const Place place =
            !rewrite.obstacle.empty()
                ? Place{use.site.file, use.site.line, use.site.column, 0, use.site.text}
            : knob.adds_fence ? Place{rewrite.path, rewrite.line, rewrite.column, 0, ""}
                              : Place{rewrite.path, rewrite.line, rewrite.column,
                                      rewrite.splices.front().offset + (is_second ? 1 : 0), ""};
        const auto [entry, is_new] = knobs_.try_emplace(place, knob);
        if (!is_new) {
            Knob& known = entry->second;
            llvm::append_range(known.uses, knob.uses);
            if (known.order != knob.order) {
                known.rewrite.obstacle = "the same text stands for different orders";
            }
            if (known.rewrite.removal != rewrite.removal) {
                known.rewrite.removal.reset();
            }
        }
        return place;
    }

    std::set<const clang::Decl*> walked_;
    std::map<Place, Knob> knobs_;
    /// The success and the failure of each compare-and-swap.
    std::vector<std::pair<Place, Place>> exchanges_;
    std::vector<Node> calls_;
    /// The operations that take their order from each parameter.
    std::map<Parameter, std::vector<KnobUse>> passed_on_;
    std::vector<KnobUse> forwarding_;
};

}  // namespace

Knobs find_knobs(const std::vector<SourceText>& units) {
    KnobFinder finder;
    for (const SourceText& unit : units) {
        finder.walk_declaration(unit, unit.context().getTranslationUnitDecl());
    }
    return std::move(finder).finish();
}

}  // namespace plait::frontend
