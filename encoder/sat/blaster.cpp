#include "encoder/sat/blaster.hpp"

#include <stdexcept>

namespace plait::encoder {

const BitVector& Blaster::bits(TermId term) {
    terms_.walk(
        term, [this](TermId id) { return !circuits_[id].empty(); },
        [this](TermId id) { circuits_[id] = build(terms_[id]); });
    return circuits_[term];
}

BitVector Blaster::build(const runtime::Term& term) {
    if (term.op == Operator::variable) {
        throw std::logic_error("a step uses a variable before it is set");
    }
    const BitVector& first = circuits_[term.operands[0]];
    const BitVector& second = circuits_[term.operands[1]];
    switch (term.op) {
        case Operator::constant: return solver::constant(term.width, term.constant);
        case Operator::add: return add(gates_, first, second);
        case Operator::subtract: return subtract(gates_, first, second);
        case Operator::multiply: return multiply(gates_, first, second);
        case Operator::unsigned_divide: return unsigned_divide(gates_, first, second);
        case Operator::signed_divide: return signed_divide(gates_, first, second);
        case Operator::unsigned_remainder: return unsigned_remainder(gates_, first, second);
        case Operator::signed_remainder: return signed_remainder(gates_, first, second);
        case Operator::bit_and: return bit_and(gates_, first, second);
        case Operator::bit_or: return bit_or(gates_, first, second);
        case Operator::bit_xor: return bit_xor(gates_, first, second);
        case Operator::shift_left: return shift_left(gates_, first, second);
        case Operator::shift_right_logical: return shift_right_logical(gates_, first, second);
        case Operator::shift_right_arithmetic: return shift_right_arithmetic(gates_, first, second);
        case Operator::equal: return {equal(gates_, first, second)};
        case Operator::unsigned_less: return {unsigned_less(gates_, first, second)};
        case Operator::signed_less: return {signed_less(gates_, first, second)};
        case Operator::select: return select(gates_, first[0], second, circuits_[term.operands[2]]);
        case Operator::resize:
        case Operator::sign_extend: {
            BitVector resized = first;
            resized.resize(term.width, term.op == Operator::resize ? solver::never : first.back());
            return resized;
        }
        default: throw std::logic_error("a term has an operator that simplifying removes");
    }
}

}  // namespace plait::encoder
