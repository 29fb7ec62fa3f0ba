#include "frontend/orders/rewrites.hpp"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <utility>

namespace plait::frontend {
namespace {

using clang::dyn_cast;
using clang::Expr;
using llvm::StringRef;
using runtime::MemoryOrder;

constexpr std::array<std::pair<StringRef, MemoryOrder>, 6> order_words{
    {{"relaxed", MemoryOrder::relaxed},
     {"consume", MemoryOrder::acquire},
     {"acquire", MemoryOrder::acquire},
     {"release", MemoryOrder::release},
     {"acq_rel", MemoryOrder::acq_rel},
     {"seq_cst", MemoryOrder::seq_cst}}};

Splice replacing(const TextSpan& span, std::string lead, Splice::Name name = Splice::Name::none) {
    return {span.begin, span.end - span.begin, std::move(lead), name};
}

std::string standard_prefix(const SourceText& text) {
    return text.context().getLangOpts().CPlusPlus ? "std::memory_order_" : "memory_order_";
}

/// Keeps the source's family of names, such as `mo_acquire`, if that has all the orders.
std::optional<Splice> in_same_words(const SourceText& text, const TextSpan& span, MemoryOrder order,
                                    bool is_whole_name) {
    const StringRef written = text.text_of(span);
    for (const auto& [word, meaning] : order_words) {
        const bool is_upper = written.ends_with(word.upper());
        if (meaning != order || !(is_upper || written.ends_with(word))) {
            continue;
        }
        const StringRef prefix = written.drop_back(word.size());
        const std::string family = prefix.substr(prefix.rfind(':') + 1).str();
        const auto exists = [&](const auto& other) {
            return other.first == "consume" ||
                   text.mentions(family + (is_upper ? other.first.upper() : other.first.str()));
        };
        if (!is_whole_name || llvm::all_of(order_words, exists)) {
            return replacing(span, prefix.str(),
                             is_upper ? Splice::Name::upper_case : Splice::Name::lower_case);
        }
    }
    return std::nullopt;
}

/// Gives a call one more argument.
Splice last_argument(const SourceText& text, const TextSpan& bracket, bool is_first, int rank) {
    return {bracket.begin,
            0,
            (is_first ? "" : ", ") + standard_prefix(text),
            Splice::Name::lower_case,
            "",
            rank};
}

/// From `atomic_load(p)` to `atomic_load_explicit(p, order)`. `call` is from the name to the `)`.
Rewrite with_explicit_order(const SourceText& text, std::optional<clang::SourceRange> call,
                            OrderRole role, int depth) {
    const std::optional<TextSpan> name = call ? text.span_of(call->getBegin()) : std::nullopt;
    const std::optional<TextSpan> end = call ? text.span_of(call->getEnd()) : std::nullopt;
    if (!name || !end || name->file != end->file || text.text_of(*end) != ")" ||
        !text.text_of(*name).starts_with("atomic_") ||
        !text.mentions(text.text_of(*name).str() + "_explicit")) {
        return {.obstacle = "its order is written in a system header"};
    }
    Rewrite rewrite = text.rewrite_at(
        *name, {last_argument(text, *end, false, -2 * depth + (role == OrderRole::failure ? 1 : 0)),
                {name->end, 0, "_explicit"}});
    rewrite.is_implicit = true;
    return rewrite;
}

Rewrite in_place_of_default(const SourceText& text, const clang::CallExpr* call,
                            const Expr* argument, int depth) {
    const auto first = llvm::find_if(call->arguments(), llvm::IsaPred<clang::CXXDefaultArgExpr>);
    const std::optional<TextSpan> end = text.span_of(call->getRParenLoc());
    if (!end || *first != argument || !argument->getType()->isEnumeralType()) {
        return {.obstacle = "its order is a default argument"};
    }
    return text.rewrite_at(*end,
                           {last_argument(text, *end, argument == call->getArg(0), -2 * depth)});
}

/// A macro of the user's may also assign its argument, or take its address.
bool is_argument_of_users_macro(const SourceText& text, const Expr* load,
                                const clang::Stmt* parent) {
    if (!text.context().getSourceManager().isMacroArgExpansion(load->getBeginLoc())) {
        return false;
    }
    const auto* outer = dyn_cast<Expr>(parent);
    const std::optional<TextSpan> span =
        text.span_of(outer != nullptr ? outer->getExprLoc() : parent->getBeginLoc());
    const std::optional<TextSpan> whole = text.span_of(parent->getSourceRange());
    return !span || !whole || (span->in_macro && text.is_users(*span));
}

}  // namespace

Rewrite rewrite_argument(const SourceText& text, const Expr* operation, const Expr* argument,
                         MemoryOrder order, OrderRole role, const Surroundings& around) {
    if (clang::isa<clang::CXXDefaultArgExpr>(argument)) {
        return in_place_of_default(text, clang::cast<clang::CallExpr>(operation), argument,
                                   around.depth);
    }
    const Expr* bare = argument->IgnoreParenCasts();
    const std::optional<TextSpan> span = text.span_of(bare->getSourceRange());
    if (!span || text.text_of(*span).contains("##")) {
        const std::optional<TextSpan> word = text.pasted_argument(bare->getBeginLoc());
        const std::optional<Splice> splice =
            word ? in_same_words(text, *word, order, false) : std::nullopt;
        return splice ? text.rewrite_at(*word, {*splice})
                      : Rewrite{.obstacle = "a macro puts its order together"};
    }
    if (!text.is_users(*span)) {
        return with_explicit_order(text, text.macro_call_around(operation->getBeginLoc()), role,
                                   around.depth);
    }
    const bool is_standard = argument->IgnoreParenImpCasts()->getType()->isEnumeralType() ||
                             !text.context().getLangOpts().CPlusPlus;
    const Splice plain = is_standard && text.knows_standard_atomics(bare->getBeginLoc())
                             ? replacing(*span, standard_prefix(text), Splice::Name::lower_case)
                             : replacing(*span, "__ATOMIC_", Splice::Name::upper_case);
    return text.rewrite_at(*span, {in_same_words(text, *span, order, true).value_or(plain)});
}

Rewrite rewrite_call(const SourceText& text, const Expr* call, OrderRole role,
                     const Surroundings& around) {
    const auto* invocation = clang::cast<clang::CallExpr>(call);
    const auto* name = dyn_cast<clang::DeclRefExpr>(invocation->getCallee()->IgnoreParenImpCasts());
    return with_explicit_order(
        text,
        name != nullptr
            ? std::optional(clang::SourceRange(name->getLocation(), invocation->getRParenLoc()))
            : std::nullopt,
        role, around.depth);
}

Rewrite rewrite_operator(const SourceText& text, const Expr* operation,
                         const AtomicOperator& access, const Surroundings& around) {
    const std::optional<TextSpan> whole = text.span_of(operation->getSourceRange());
    const std::optional<TextSpan> target = text.span_of(access.object->getSourceRange());
    const std::optional<TextSpan> value =
        access.value != nullptr ? text.span_of(access.value->getSourceRange()) : target;
    const auto is_within = [&](const std::optional<TextSpan>& part) {
        return part && part->file == whole->file && part->begin >= whole->begin &&
               part->end <= whole->end;
    };
    if (!whole || whole->in_macro || !is_within(target) || !is_within(value) ||
        (access.role == OrderRole::load ? is_argument_of_users_macro(text, operation, around.parent)
                                        : !is_within(text.span_of(operation->getExprLoc())))) {
        return {.obstacle = "a macro accesses the atomic object without a function call"};
    }
    if (access.function.empty()) {
        return {.obstacle = "no standard function does the same"};
    }
    const bool is_member = clang::isa<clang::CallExpr>(operation);
    if (!is_member && (text.context().getLangOpts().CPlusPlus ||
                       !text.knows_standard_atomics(operation->getBeginLoc()))) {
        return {.obstacle = "another order would need <stdatomic.h>"};
    }
    const bool gives_new = around.uses_value && access.is_prefix;
    if ((around.uses_value && access.value != nullptr) ||
        (gives_new && text.context().isPromotableIntegerType(access.type))) {
        return {.obstacle = "the operator's value is used, and the function would give another"};
    }
    // What comes before the object, between it and the value, and between that and the order.
    std::string lead = "atomic_" + access.function.str() + "_explicit(&";
    std::string middle = ", ";
    std::string last = access.role == OrderRole::load ? "" : access.value != nullptr ? ", " : "1, ";
    if (is_member) {
        const bool binds_loosely = clang::isa<clang::UnaryOperator>(access.object) ||
                                   text.text_of(*target).starts_with("*");
        lead = binds_loosely ? "(" : "";
        middle = (binds_loosely ? ")." : ".") + access.function.str() + "(";
    } else if (access.value != nullptr && text.text_of(*value).contains('{')) {
        // GCC's functions are macros, which would split a compound literal at its commas.
        middle += "(";
        last.insert(0, ")");
    }
    const std::string sum = !gives_new ? "" : access.function == "fetch_add" ? " + 1)" : " - 1)";
    Rewrite rewrite = text.rewrite_at(
        *whole, {{value->end, whole->end - value->end,
                  (access.value != nullptr ? "" : middle) + last + standard_prefix(text),
                  Splice::Name::lower_case, ")" + sum, -2 * around.depth},
                 {whole->begin, target->begin - whole->begin, (gives_new ? "(" : "") + lead,
                  Splice::Name::none, "", around.depth}});
    if (access.value != nullptr) {
        rewrite.splices.push_back({target->end, value->begin - target->end, middle});
    }
    rewrite.is_implicit = true;
    return rewrite;
}

std::optional<Splice> removal_of(const SourceText& text, const Expr* call) {
    const std::optional<TextSpan> span = text.span_of(call->getSourceRange());
    if (!span || span->in_macro) {
        return std::nullopt;
    }
    const StringRef before = text.line_before(*span);
    const StringRef after = text.line_after(*span);
    if (!before.trim().empty() || after.trim() != ";") {
        return std::nullopt;
    }
    return Splice{span->begin - before.size(),
                  before.size() + (span->end - span->begin) + after.size()};
}

Rewrite fence_before(const SourceText& text, const clang::Stmt* statement) {
    const std::optional<TextSpan> start = text.start_of(statement);
    if (!start) {
        return {.obstacle = "it is in a macro"};
    }
    const StringRef indent = text.line_before(*start);
    const std::string newline = text.line_after(*start).ends_with("\r\n") ? "\r\n" : "\n";
    const std::string tail = indent.trim().empty() ? ");" + newline + indent.str() : "); ";
    const std::string scope = text.context().getLangOpts().CPlusPlus ? "std::" : "";
    return text.rewrite_at(
        *start,
        {text.knows_standard_atomics(statement->getBeginLoc())
             ? Splice{start->begin, 0, scope + "atomic_thread_fence(" + standard_prefix(text),
                      Splice::Name::lower_case, tail}
             : Splice{start->begin, 0, "__atomic_thread_fence(__ATOMIC_", Splice::Name::upper_case,
                      tail}});
}

}  // namespace plait::frontend
