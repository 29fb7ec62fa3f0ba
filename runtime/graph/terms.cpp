#include "runtime/graph/terms.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace plait::runtime {

namespace {

bool is_commutative(Operator op) {
    return op == Operator::add || op == Operator::multiply || op == Operator::bit_and ||
           op == Operator::bit_or || op == Operator::bit_xor || op == Operator::equal;
}

}  // namespace

std::span<const TermId> Term::children() const {
    switch (op) {
        case Operator::constant:
        case Operator::variable: return {};
        case Operator::resize:
        case Operator::sign_extend: return {operands.data(), 1};
        case Operator::select: return operands;
        default: return {operands.data(), 2};
    }
}

Bits evaluate(const Terms& terms, const Term& term, const std::array<Bits, 3>& operands) {
    const unsigned operand_width = terms.width(term.operands[0]);
    switch (term.op) {
        case Operator::resize: return operands[0] & low_bits(term.width);
        case Operator::sign_extend:
            return static_cast<Bits>(as_signed(operands[0], operand_width)) & low_bits(term.width);
        case Operator::select: return operands[0] != 0 ? operands[1] : operands[2];
        default: return evaluate(term.op, operand_width, operands[0], operands[1]);
    }
}

Terms::Terms() : terms_(1), ceilings_(1) {
    constant(1, 0);
    constant(1, 1);
}

/// This is enough to see that a deadline or a random delay is valid, whatever the clock or the
/// generator holds. Their state then matters to no goal, and a loop that uses them has few states.
Bits Terms::find_ceiling(const Term& term) const {
    const Bits ones = low_bits(term.width);
    if (term.children().empty()) {
        return term.op == Operator::constant ? term.constant : ones;
    }
    const auto [first, second, third] = term.operands;
    const Bits left = ceilings_[first];
    const Bits right = ceilings_[second];
    const bool are_positive = std::max(left, right) <= low_bits(width(first)) / 2;
    const bool is_by_number = is_constant(second) && right != 0;
    switch (term.op) {
        case Operator::resize: return std::min(left, ones);
        case Operator::sign_extend: return are_positive ? left : ones;
        case Operator::select: return std::max(right, ceilings_[third]);
        case Operator::bit_and: return std::min(left, right);
        case Operator::bit_or:
        case Operator::bit_xor:
        case Operator::add: return left <= ones - right ? left + right : ones;
        case Operator::multiply: return right == 0 || left <= ones / right ? left * right : ones;
        case Operator::shift_left:
            return right < term.width && left <= ones >> right ? left << right : ones;
        case Operator::shift_right_logical:
        case Operator::unsigned_divide:
            return is_by_number ? runtime::evaluate(term.op, term.width, left, right) : ones;
        case Operator::shift_right_arithmetic:
        case Operator::signed_divide:
            return is_by_number && are_positive
                       ? runtime::evaluate(term.op, term.width, left, right)
                       : ones;
        case Operator::unsigned_remainder: return is_by_number ? std::min(left, right - 1) : ones;
        case Operator::signed_remainder:
            return is_by_number && are_positive ? std::min(left, right - 1) : ones;
        default: return ones;
    }
}

TermId Terms::intern(const Term& term) {
    const auto& [first, second, third] = term.operands;
    const std::uint64_t hash = mix_bits(
        mix(std::uint64_t{first} << 32 | second,
            std::uint64_t{third} << 16 | term.width << 8U | static_cast<unsigned>(term.op)),
        term.constant);
    return table_.intern(
        hash, [&](TermId id) { return terms_[id] == term; },
        [&] {
            ceilings_.push_back(find_ceiling(term));
            terms_.push_back(term);
            return static_cast<TermId>(terms_.size() - 1);
        });
}

TermId Terms::constant(unsigned width, Bits bits) {
    return intern(
        {Operator::constant, static_cast<std::uint8_t>(width), {}, bits & low_bits(width)});
}

TermId Terms::variable(unsigned width, std::uint32_t owner, std::uint32_t result) {
    return intern({Operator::variable, static_cast<std::uint8_t>(width), {owner, result}});
}

std::pair<TermId, Bits> Terms::split_offset(TermId term) const {
    const Term& sum = terms_[term];
    if (sum.op == Operator::add && is_constant(sum.operands[1])) {
        return {sum.operands[0], terms_[sum.operands[1]].constant};
    }
    return {term, 0};
}

TermId Terms::simplify_with_constant(Operator op, TermId left, Bits right) {
    const Term inner = terms_[left];
    const Bits ones = low_bits(inner.width);
    switch (op) {
        case Operator::subtract: return with(Operator::add, left, -right);
        case Operator::multiply:
            return right == 0 ? constant(inner.width, 0) : right == 1 ? left : 0;
        case Operator::bit_and:
        case Operator::bit_or:
            if (right == 0 || right == ones) {
                return (right == 0) == (op == Operator::bit_or) ? left
                                                                : constant(inner.width, right);
            }
            break;
        case Operator::add:
        case Operator::bit_xor:
            if (right == 0) {
                return left;
            }
            break;
        case Operator::shift_right_logical: return right == 0 ? left : simplify_shift(left, right);
        case Operator::shift_left:
        case Operator::shift_right_arithmetic: return right == 0 ? left : 0;
        default: return 0;
    }
    // What is left is associative.
    if (inner.op == op && is_constant(inner.operands[1])) {
        return with(op, inner.operands[0],
                    evaluate(op, inner.width, terms_[inner.operands[1]].constant, right));
    }
    return 0;
}

/// Takes the upper part out of a concatenation.
TermId Terms::simplify_shift(TermId left, Bits places) {
    const Term inner = terms_[left];
    if (places >= inner.width) {
        return 0;
    }
    const auto [first, second, third] = inner.operands;
    if (inner.op == Operator::bit_or &&
        std::min(ceilings_[first], ceilings_[second]) >> places == 0) {
        return with(Operator::shift_right_logical, ceilings_[first] >> places == 0 ? second : first,
                    places);
    }
    if (inner.op == Operator::shift_left && is_constant(second, places) &&
        ceilings_[first] <= low_bits(inner.width) >> places) {
        return first;
    }
    return ceilings_[left] >> places == 0 ? constant(inner.width, 0) : 0;
}

TermId Terms::simplify_less(Operator op, TermId left, TermId right) const {
    if (op == Operator::signed_less &&
        std::max(ceilings_[left], ceilings_[right]) > low_bits(width(left)) / 2) {
        return 0;
    }
    const auto floor = [this](TermId term) { return is_constant(term) ? ceilings_[term] : 0; };
    return ceilings_[left] < floor(right) ? yes : ceilings_[right] <= floor(left) ? no : 0;
}

TermId Terms::simplify_equal(TermId left, TermId right) {
    const auto [left_base, left_offset] = split_offset(left);
    const auto [right_base, right_offset] = split_offset(right);
    if (left_base == right_base) {
        return left_offset == right_offset ? yes : no;
    }
    if (!is_constant(right)) {
        return 0;
    }
    const Bits wanted = terms_[right].constant;
    const Term inner = terms_[left];
    if (left_offset != 0) {
        return with(Operator::equal, left_base, wanted - left_offset);
    }
    if (inner.width == 1) {
        return wanted != 0 ? left : negate(left);
    }
    if (inner.op == Operator::resize && width(inner.operands[0]) < inner.width) {
        return wanted > low_bits(width(inner.operands[0]))
                   ? no
                   : with(Operator::equal, inner.operands[0], wanted);
    }
    return 0;
}

TermId Terms::binary(Operator op, TermId left, TermId right) {
    const unsigned operand_width = width(left);
    if (operand_width != width(right)) {
        throw std::logic_error("the operands of a term differ in width");
    }
    const unsigned result_width = is_comparison(op) ? 1 : operand_width;
    if (is_constant(left) && is_constant(right)) {
        return constant(result_width,
                        evaluate(op, operand_width, terms_[left].constant, terms_[right].constant));
    }
    switch (op) {
        case Operator::not_equal: return negate(binary(Operator::equal, left, right));
        case Operator::unsigned_at_most:
            return negate(binary(Operator::unsigned_less, right, left));
        case Operator::signed_at_most: return negate(binary(Operator::signed_less, right, left));
        default: break;
    }
    if (is_commutative(op) && (is_constant(left) || (!is_constant(right) && left > right))) {
        std::swap(left, right);
    }
    TermId simpler = 0;
    if (op == Operator::equal) {
        simpler = simplify_equal(left, right);
    } else if (left != right && (op == Operator::unsigned_less || op == Operator::signed_less)) {
        simpler = simplify_less(op, left, right);
    } else if (is_constant(right)) {
        simpler = simplify_with_constant(op, left, terms_[right].constant);
    } else if (left == right && (op == Operator::bit_and || op == Operator::bit_or)) {
        simpler = left;
    } else if (left == right &&
               (op == Operator::subtract || op == Operator::bit_xor || is_comparison(op))) {
        simpler = constant(result_width, 0);
    }
    return simpler != 0 ? simpler
                        : intern({op, static_cast<std::uint8_t>(result_width), {left, right}});
}

TermId Terms::resize(TermId term, unsigned new_width) {
    const Term inner = terms_[term];
    if (inner.width == new_width) {
        return term;
    }
    if (inner.op == Operator::constant) {
        return constant(new_width, inner.constant);
    }
    if (inner.op == Operator::resize &&
        (new_width < inner.width || width(inner.operands[0]) < inner.width)) {
        return resize(inner.operands[0], new_width);
    }
    if (inner.op == Operator::sign_extend && new_width <= width(inner.operands[0])) {
        return resize(inner.operands[0], new_width);
    }
    return intern({Operator::resize, static_cast<std::uint8_t>(new_width), {term}});
}

TermId Terms::sign_extend(TermId term, unsigned new_width) {
    const Term inner = terms_[term];
    if (inner.op == Operator::constant) {
        return constant(new_width, static_cast<Bits>(as_signed(inner.constant, inner.width)));
    }
    const bool has_zero_sign =
        inner.op == Operator::resize && width(inner.operands[0]) < inner.width;
    if (new_width <= inner.width || has_zero_sign) {
        return resize(term, new_width);
    }
    return intern({Operator::sign_extend, static_cast<std::uint8_t>(new_width), {term}});
}

TermId Terms::select(TermId condition, TermId first, TermId second) {
    if (condition == yes || first == second) {
        return first;
    }
    if (condition == no) {
        return second;
    }
    if (width(first) == 1 && is_constant(second)) {
        return second == no ? both(condition, first) : either(negate(condition), first);
    }
    return intern({Operator::select, terms_[first].width, {condition, first, second}});
}

TermId Terms::make(Operator op, unsigned new_width, const std::array<TermId, 3>& operands) {
    switch (op) {
        case Operator::resize: return resize(operands[0], new_width);
        case Operator::sign_extend: return sign_extend(operands[0], new_width);
        case Operator::select: return select(operands[0], operands[1], operands[2]);
        default: return binary(op, operands[0], operands[1]);
    }
}

TermId Terms::extract(TermId term, unsigned first_bit, unsigned new_width) {
    return resize(first_bit == 0 ? term : with(Operator::shift_right_logical, term, first_bit),
                  new_width);
}

TermId Terms::concatenate(TermId low, TermId high) {
    if (low == 0) {
        return high;
    }
    const unsigned total = width(low) + width(high);
    return either(resize(low, total), with(Operator::shift_left, resize(high, total), width(low)));
}

}  // namespace plait::runtime
