#include "encoder/sat/blaster.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "runtime/lookup_tables.hpp"

namespace plait::encoder {

namespace {

/// A tree of multiplexers on the low `bits` of the index, with a few clauses for each entry.
BitVector entry_at(solver::Gates& gates, std::span<const std::uint32_t> table,
                   const BitVector& index, unsigned bits) {
    if (std::ranges::count(table, 0U) == std::ssize(table)) {
        return solver::constant(index.size(), 0);
    }
    if (bits == 0) {
        return solver::constant(index.size(), table.front());
    }
    const std::size_t half = std::min<Bits>(table.size(), Bits{1} << (bits - 1));
    const BitVector low = entry_at(gates, table.first(half), index, bits - 1);
    const BitVector high = entry_at(gates, table.subspan(half), index, bits - 1);
    return select(gates, index[bits - 1], high, low);
}

}  // namespace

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
        case Operator::lookup: {
            const auto name = static_cast<runtime::TableName>(terms_[term.operands[0]].constant);
            return entry_at(gates_, runtime::table_named(name), second, term.width);
        }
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
