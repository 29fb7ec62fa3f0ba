#include "frontend/c/function/initialisers.hpp"

#include <map>

namespace plait::frontend {

using clang::Expr;

void Initialisers::initialise(const Lvalue& target, const Expr* initialiser) {
    Lvalue part = target;
    if (is_scalar(target.type)) {
        part.type = plain(target.type);  // Initialising is no atomic operation.
        accesses_.store(part, evaluator_.scalar(initialiser));
        return;
    }
    const std::vector<InitialiserStep> steps = layout_.initialiser_steps(initialiser);
    std::uint64_t covered = 0;
    for (const InitialiserStep& step : steps) {
        if (step.offset == covered && step.bit_field == nullptr &&
            (!is_scalar(step.type) ||
             layout_.stored_width(step.type) == 8 * layout_.size(step.type))) {
            covered += layout_.size(step.type);
        }
    }
    if (const Value size = sizes_.size_of(target.type); !size.is(covered)) {
        accesses_.move_to(target);
        builder_.fill_bytes(target.location, constant(8, 0), size);
    }
    std::map<const Expr*, unsigned> uses;
    for (const InitialiserStep& step : steps) {
        ++uses[step.value];
    }
    // `[0 ... 9] = f()` calls f once.
    std::map<const Expr*, Value> evaluated;
    for (const InitialiserStep& step : steps) {
        part.type = plain(step.type);
        part.location = builder_.offset(target.location, step.offset);
        part.bit_field = step.bit_field;
        if (uses[step.value] == 1 || step.value == nullptr ||
            clang::isa<clang::StringLiteral>(step.value)) {
            initialise_part(part, step.value);
            continue;
        }
        const auto [entry, is_new] = evaluated.try_emplace(step.value);
        if (is_new) {
            entry->second = is_scalar(part.type) ? evaluator_.scalar(step.value)
                                                 : evaluator_.aggregate(step.value);
        }
        if (is_scalar(part.type)) {
            accesses_.store(part, entry->second);
        } else {
            accesses_.move_to(part);
            builder_.copy_bytes(part.location, entry->second, sizes_.size_of(part.type));
        }
    }
}

void Initialisers::initialise_part(const Lvalue& part, const Expr* value) {
    if (is_scalar(part.type)) {
        accesses_.store(part, value != nullptr ? evaluator_.scalar(value)
                                               : constant(layout_.width(part.type), 0));
        return;
    }
    const auto* string = clang::dyn_cast_or_null<clang::StringLiteral>(value);
    if (clang::isa_and_nonnull<clang::InitListExpr>(value)) {
        function_.refuse_construct(value);
    } else if (value != nullptr && string == nullptr) {
        evaluator_.aggregate_into(part, value);
    } else {
        const std::uint64_t size = layout_.size(part.type);
        const std::uint64_t length =
            string != nullptr ? std::min<std::uint64_t>(size, string->getByteLength()) : 0;
        accesses_.move_to(part);
        if (length > 0) {
            builder_.copy_bytes(part.location, program_.string_address(string, declaration_),
                                word(length));
        }
        builder_.fill_bytes(builder_.offset(part.location, length), constant(8, 0),
                            word(size - length));
    }
}

}  // namespace plait::frontend
