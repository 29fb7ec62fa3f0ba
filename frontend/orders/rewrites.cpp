#include "frontend/orders/rewrites.hpp"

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

/// From `atomic_load(p)` to `atomic_load_explicit(p, order)`.
std::optional<Rewrite> with_explicit_order(const SourceText& text, const Expr* operation,
                                           OrderRole role, int depth) {
    const std::optional<clang::SourceRange> call = text.macro_call_around(operation->getBeginLoc());
    const std::optional<TextSpan> name = call ? text.span_of(call->getBegin()) : std::nullopt;
    const std::optional<TextSpan> end = call ? text.span_of(call->getEnd()) : std::nullopt;
    if (!name || !end || name->file != end->file || text.text_of(*end) != ")" ||
        !text.text_of(*name).starts_with("atomic_") ||
        !text.mentions(text.text_of(*name).str() + "_explicit")) {
        return std::nullopt;
    }
    Rewrite rewrite =
        text.rewrite_at(*name, {{end->begin, 0, ", memory_order_", Splice::Name::lower_case, "",
                                 -2 * depth + (role == OrderRole::failure ? 1 : 0)},
                                {name->end, 0, "_explicit"}});
    rewrite.is_implicit = true;
    return rewrite;
}

/// The function of <stdatomic.h> that does the same, without `_explicit`; empty if there is none.
StringRef function_for(const Expr* operation, clang::QualType type) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(operation);
    const auto* unary = dyn_cast<clang::UnaryOperator>(operation);
    if (binary == nullptr && unary == nullptr) {
        return "atomic_load";
    }
    if (binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
        return "atomic_store";
    }
    // GCC's functions do not scale what they add to a pointer.
    if (!type->isIntegerType() || type->isBooleanType() ||
        (binary != nullptr && !binary->getRHS()->IgnoreImpCasts()->getType()->isIntegerType() &&
         !binary->getRHS()->getType()->isIntegerType())) {
        return "";
    }
    if (unary != nullptr) {
        return unary->isIncrementOp() ? "atomic_fetch_add" : "atomic_fetch_sub";
    }
    switch (binary->getOpcode()) {
        case clang::BO_AddAssign: return "atomic_fetch_add";
        case clang::BO_SubAssign: return "atomic_fetch_sub";
        case clang::BO_AndAssign: return "atomic_fetch_and";
        case clang::BO_OrAssign: return "atomic_fetch_or";
        case clang::BO_XorAssign: return "atomic_fetch_xor";
        default: return "";
    }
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
        return with_explicit_order(text, operation, role, around.depth)
            .value_or(text.rewrite_at(*span, {}));
    }
    const bool is_standard = argument->IgnoreParenImpCasts()->getType()->isEnumeralType() ||
                             !text.context().getLangOpts().CPlusPlus;
    const Splice plain = is_standard && text.knows_standard_atomics(bare->getBeginLoc())
                             ? replacing(*span, standard_prefix(text), Splice::Name::lower_case)
                             : replacing(*span, "__ATOMIC_", Splice::Name::upper_case);
    return text.rewrite_at(*span, {in_same_words(text, *span, order, true).value_or(plain)});
}

Rewrite rewrite_operator(const SourceText& text, const Expr* operation, const Expr* object,
                         const Surroundings& around) {
    const clang::ASTContext& context = text.context();
    const clang::QualType type = object->getType().getAtomicUnqualifiedType();
    const auto* binary = dyn_cast<clang::BinaryOperator>(operation);
    const auto* unary = dyn_cast<clang::UnaryOperator>(operation);
    const std::optional<TextSpan> whole = text.span_of(operation->getSourceRange());
    const std::optional<TextSpan> target = text.span_of(object->getSourceRange());
    const std::optional<TextSpan> value =
        binary != nullptr ? text.span_of(binary->getRHS()->getSourceRange()) : target;
    const auto is_within = [&](const std::optional<TextSpan>& part) {
        return part && part->file == whole->file && part->begin >= whole->begin &&
               part->end <= whole->end;
    };
    if (!whole || whole->in_macro || !is_within(target) || !is_within(value) ||
        (binary != nullptr || unary != nullptr
             ? !is_within(text.span_of(operation->getExprLoc())) ||
                   text.span_of(operation->getExprLoc())->in_macro
             : is_argument_of_users_macro(text, operation, around.parent))) {
        return {.obstacle = "a macro accesses the _Atomic object without a function call"};
    }
    const StringRef function = function_for(operation, type);
    if (function.empty() || object->getType().isConstQualified()) {
        return {.obstacle = "no function of <stdatomic.h> does the same"};
    }
    if (!text.knows_standard_atomics(operation->getBeginLoc())) {
        return {.obstacle = "another order would need <stdatomic.h>"};
    }
    const bool gives_new = around.uses_value && unary != nullptr && unary->isPrefix();
    if ((around.uses_value && binary != nullptr) ||
        (gives_new && context.isPromotableIntegerType(type))) {
        return {.obstacle = "the operator's value is used, and the function would give another"};
    }
    const std::string sum = gives_new ? (unary->isIncrementOp() ? " + 1)" : " - 1)") : "";
    const unsigned end = binary != nullptr ? whole->end : target->end;
    Rewrite rewrite = text.rewrite_at(
        *whole,
        {{end, whole->end - end, unary != nullptr ? ", 1, memory_order_" : ", memory_order_",
          Splice::Name::lower_case, ")" + sum, -2 * around.depth},
         {whole->begin, target->begin - whole->begin,
          (gives_new ? "(" : "") + function.str() + "_explicit(&", Splice::Name::none, "",
          around.depth}});
    if (binary != nullptr) {
        // GCC's functions are macros, which would split a compound literal at its commas.
        const bool needs_brackets = text.text_of(*value).contains('{');
        rewrite.splices.push_back(
            {target->end, value->begin - target->end, needs_brackets ? ", (" : ", "});
        rewrite.splices.front().lead.insert(0, needs_brackets ? ")" : "");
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
