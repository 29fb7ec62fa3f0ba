// Circuits for integer arithmetic, with SMT-LIB's results for zero divisors and oversized shifts.
//
// Operands have one width, from 1 to 128; anything else throws std::logic_error. A circuit's size
// follows the operands' significant bits: high bits that are zero or copies of the sign are free.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/gates.hpp"
#include "solver/literal.hpp"
#include "solver/sat.hpp"

namespace plait::solver {

using Bits = unsigned __int128;
// Least significant bit first.
using BitVector = std::vector<Literal>;

// The low `width` bits of `bits`.
BitVector constant(std::size_t width, Bits bits);
// The value in the solver's last model, zero-extended.
Bits value_of(const Sat& sat, const BitVector& vector);

BitVector add(Gates& gates, const BitVector& a, const BitVector& b);
BitVector subtract(Gates& gates, const BitVector& a, const BitVector& b);
BitVector multiply(Gates& gates, const BitVector& a, const BitVector& b);
BitVector unsigned_divide(Gates& gates, const BitVector& a, const BitVector& b);
BitVector signed_divide(Gates& gates, const BitVector& a, const BitVector& b);
BitVector unsigned_remainder(Gates& gates, const BitVector& a, const BitVector& b);
// Takes the sign of `a`, as in C.
BitVector signed_remainder(Gates& gates, const BitVector& a, const BitVector& b);

BitVector bit_and(Gates& gates, const BitVector& a, const BitVector& b);
BitVector bit_or(Gates& gates, const BitVector& a, const BitVector& b);
BitVector bit_xor(Gates& gates, const BitVector& a, const BitVector& b);

BitVector shift_left(Gates& gates, const BitVector& a, const BitVector& distance);
BitVector shift_right_logical(Gates& gates, const BitVector& a, const BitVector& distance);
BitVector shift_right_arithmetic(Gates& gates, const BitVector& a, const BitVector& distance);

Literal equal(Gates& gates, const BitVector& a, const BitVector& b);
Literal unsigned_less(Gates& gates, const BitVector& a, const BitVector& b);
Literal signed_less(Gates& gates, const BitVector& a, const BitVector& b);

BitVector select(Gates& gates, Literal condition, const BitVector& a, const BitVector& b);

}  // namespace plait::solver
