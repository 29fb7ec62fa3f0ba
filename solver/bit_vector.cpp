#include "solver/bit_vector.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace plait::solver {
namespace {

constexpr std::size_t max_width = 128;

void require_width(std::size_t width) {
    if (width == 0 || width > max_width) {
        throw std::logic_error("a bit-vector must have 1 to 128 bits");
    }
}

std::size_t common_width(const BitVector& a, const BitVector& b) {
    require_width(a.size());
    if (a.size() != b.size()) {
        throw std::logic_error("bit-vector operands differ in width");
    }
    return a.size();
}

// How many bits lie below the high run of `padding`.
std::size_t width_below(const BitVector& a, Literal padding) {
    std::size_t width = a.size();
    while (width > 0 && a[width - 1] == padding) {
        --width;
    }
    return width;
}

// The fewest low bits that give `a` back when extended with zeros, or with their sign.
std::size_t unsigned_width(const BitVector& a) {
    return width_below(a, never);
}

std::size_t signed_width(const BitVector& a) {
    return width_below(a, a.back()) + 1;
}

BitVector resized(BitVector a, std::size_t width, Literal padding = never) {
    a.resize(width, padding);
    return a;
}

BitVector inverted(BitVector a) {
    for (Literal& bit : a) {
        bit = ~bit;
    }
    return a;
}

BitVector moved_up(BitVector a, std::size_t distance) {
    std::fill(a.begin(),
              std::shift_right(a.begin(), a.end(), static_cast<std::ptrdiff_t>(distance)), never);
    return a;
}

BitVector moved_down(BitVector a, std::size_t distance, Literal padding) {
    std::fill(std::shift_left(a.begin(), a.end(), static_cast<std::ptrdiff_t>(distance)), a.end(),
              padding);
    return a;
}

template <typename Gate>
BitVector bitwise(const BitVector& a, const BitVector& b, Gate gate) {
    BitVector result(common_width(a, b));
    std::ranges::transform(a, b, result.begin(), gate);
    return result;
}

// True if two inputs are. The general case shares its difference gate with the adder's sum.
Literal majority(Gates& gates, Literal a, Literal b, Literal c) {
    if (c.is_constant()) {
        return c == always ? gates.either(a, b) : gates.both(a, b);
    }
    return gates.select(gates.differ(a, b), c, a);
}

// A ripple-carry adder. Signed n-bit operands and a carry sum to n + 1 bits; the rest is sign.
BitVector add_with_carry(Gates& gates, const BitVector& a, const BitVector& b, Literal carry) {
    const std::size_t width = common_width(a, b);
    BitVector sum(std::min(width, std::max(signed_width(a), signed_width(b)) + 1));
    for (std::size_t i = 0; i < sum.size(); ++i) {
        if (i > 0) {
            carry = majority(gates, a[i - 1], b[i - 1], carry);
        }
        sum[i] = gates.differ(gates.differ(a[i], b[i]), carry);
    }
    const Literal sign = sum.back();
    return resized(std::move(sum), width, sign);
}

BitVector negate_if(Gates& gates, Literal condition, const BitVector& a) {
    const BitVector flipped = bit_xor(gates, a, BitVector(a.size(), condition));
    return add_with_carry(gates, flipped, BitVector(a.size(), never), condition);
}

// The absolute value of a signed n-bit number is an unsigned n-bit number.
BitVector magnitude(Gates& gates, const BitVector& a) {
    return resized(negate_if(gates, a.back(), resized(a, signed_width(a))), a.size());
}

// A multiplier is a sum of rows: `bit` times two to the `position`, added or subtracted.
struct Row {
    Literal bit;
    std::size_t position;
    bool subtracted;
};

// A run of one literal from i to j - 1 is worth 2^j - 2^i, and 2^j is zero at the full width. So a
// sign extension costs one row, and a constant at most two for each run of ones.
std::vector<Row> rows_of(const BitVector& multiplier) {
    std::vector<Row> rows;
    for (std::size_t begin = 0, end = 0; begin < multiplier.size(); begin = end) {
        const Literal bit = multiplier[begin];
        while (end < multiplier.size() && multiplier[end] == bit) {
            ++end;
        }
        if (bit == never) {
            continue;
        }
        const bool is_run = end - begin > 1;
        if (is_run && end < multiplier.size()) {
            rows.push_back({.bit = bit, .position = end, .subtracted = false});
        }
        rows.push_back({.bit = bit, .position = begin, .subtracted = is_run});
    }
    return rows;
}

BitVector sum_rows(Gates& gates, const BitVector& multiplicand, const std::vector<Row>& rows) {
    BitVector sum(multiplicand.size(), never);
    for (const Row& row : rows) {
        const BitVector term =
            bit_and(gates, moved_up(multiplicand, row.position), BitVector(sum.size(), row.bit));
        sum = row.subtracted ? subtract(gates, sum, term) : add(gates, sum, term);
    }
    return sum;
}

struct Division {
    BitVector quotient;
    BitVector remainder;
};

// Long division: one step for each significant bit of `a`, none wider than `b` and one bit more.
Division divide(Gates& gates, const BitVector& a, const BitVector& b) {
    const std::size_t width = common_width(a, b);
    const std::size_t divisor_width = unsigned_width(b);
    if (divisor_width > 0 && b == constant(width, Bits{1} << (divisor_width - 1))) {
        return {.quotient = moved_down(a, divisor_width - 1, never),
                .remainder = resized(resized(a, divisor_width - 1), width)};
    }
    const Literal by_zero = ~gates.any(b);
    BitVector quotient(width, by_zero);
    BitVector rest;
    for (std::size_t i = unsigned_width(a); i-- > 0;) {
        rest.insert(rest.begin(), a[i]);
        const Literal fits = ~unsigned_less(gates, resized(rest, width), b);
        quotient[i] = fits;
        // What remains is below the divisor, unless that is zero.
        rest.resize(std::min(rest.size(), divisor_width));
        if (!rest.empty()) {
            rest = select(gates, fits, subtract(gates, rest, resized(b, rest.size())), rest);
        }
    }
    return {.quotient = quotient, .remainder = select(gates, by_zero, a, resized(rest, width))};
}

// A barrel shifter: bit k of the distance moves the vector by 2^k.
template <typename Move>
BitVector shift(Gates& gates, BitVector a, const BitVector& distance, Literal padding, Move move) {
    const std::size_t width = common_width(a, distance);
    const int stages = static_cast<int>(std::bit_width(width - 1));
    for (int k = 0; k < stages; ++k) {
        a = select(gates, distance[k], move(a, std::size_t{1} << k), a);
    }
    const Literal oversized = gates.any({distance.begin() + stages, distance.end()});
    return select(gates, oversized, BitVector(width, padding), a);
}

BitVector shift_right(Gates& gates, const BitVector& a, const BitVector& distance,
                      Literal padding) {
    return shift(gates, a, distance, padding, [padding](const BitVector& bits, std::size_t step) {
        return moved_down(bits, step, padding);
    });
}

// Sign extension keeps both orders, so only the significant bits are compared.
Literal less(Gates& gates, const BitVector& a, const BitVector& b, bool is_signed) {
    common_width(a, b);
    const std::size_t top = std::max(signed_width(a), signed_width(b)) - 1;
    Literal below = never;
    for (std::size_t i = 0; i < top; ++i) {
        below = majority(gates, ~a[i], b[i], below);
    }
    return is_signed ? majority(gates, a[top], ~b[top], below)
                     : majority(gates, ~a[top], b[top], below);
}

}  // namespace

BitVector constant(std::size_t width, Bits bits) {
    require_width(width);
    BitVector vector(width);
    for (std::size_t i = 0; i < width; ++i) {
        vector[i] = (bits >> i & 1) != 0 ? always : never;
    }
    return vector;
}

Bits value_of(const Sat& sat, const BitVector& vector) {
    require_width(vector.size());
    Bits bits = 0;
    for (std::size_t i = 0; i < vector.size(); ++i) {
        bits |= static_cast<Bits>(sat.value(vector[i])) << i;
    }
    return bits;
}

BitVector add(Gates& gates, const BitVector& a, const BitVector& b) {
    return add_with_carry(gates, a, b, never);
}

BitVector subtract(Gates& gates, const BitVector& a, const BitVector& b) {
    return add_with_carry(gates, a, inverted(b), always);
}

BitVector multiply(Gates& gates, const BitVector& a, const BitVector& b) {
    const std::size_t width = common_width(a, b);
    // Cutting the operands to the product's width lets the zeros above it stay constants.
    const std::size_t product_width =
        std::clamp<std::size_t>(unsigned_width(a) + unsigned_width(b), 1, width);
    const BitVector left = resized(a, product_width);
    const BitVector right = resized(b, product_width);
    const std::vector<Row> left_rows = rows_of(left);
    const std::vector<Row> right_rows = rows_of(right);
    return resized(left_rows.size() < right_rows.size() ? sum_rows(gates, right, left_rows)
                                                        : sum_rows(gates, left, right_rows),
                   width);
}

BitVector unsigned_divide(Gates& gates, const BitVector& a, const BitVector& b) {
    return divide(gates, a, b).quotient;
}

BitVector signed_divide(Gates& gates, const BitVector& a, const BitVector& b) {
    common_width(a, b);
    const BitVector dividend = magnitude(gates, a);
    const BitVector quotient = unsigned_divide(gates, dividend, magnitude(gates, b));
    return negate_if(gates, gates.differ(a.back(), b.back()), quotient);
}

BitVector unsigned_remainder(Gates& gates, const BitVector& a, const BitVector& b) {
    return divide(gates, a, b).remainder;
}

BitVector signed_remainder(Gates& gates, const BitVector& a, const BitVector& b) {
    common_width(a, b);
    const BitVector dividend = magnitude(gates, a);
    return negate_if(gates, a.back(), unsigned_remainder(gates, dividend, magnitude(gates, b)));
}

BitVector bit_and(Gates& gates, const BitVector& a, const BitVector& b) {
    return bitwise(a, b, [&](Literal x, Literal y) { return gates.both(x, y); });
}

BitVector bit_or(Gates& gates, const BitVector& a, const BitVector& b) {
    return bitwise(a, b, [&](Literal x, Literal y) { return gates.either(x, y); });
}

BitVector bit_xor(Gates& gates, const BitVector& a, const BitVector& b) {
    return bitwise(a, b, [&](Literal x, Literal y) { return gates.differ(x, y); });
}

BitVector shift_left(Gates& gates, const BitVector& a, const BitVector& distance) {
    return shift(gates, a, distance, never, moved_up);
}

BitVector shift_right_logical(Gates& gates, const BitVector& a, const BitVector& distance) {
    return shift_right(gates, a, distance, never);
}

BitVector shift_right_arithmetic(Gates& gates, const BitVector& a, const BitVector& distance) {
    require_width(a.size());
    return shift_right(gates, a, distance, a.back());
}

Literal equal(Gates& gates, const BitVector& a, const BitVector& b) {
    // One bit that must differ settles it, with no gates for the others.
    for (std::size_t i = common_width(a, b); i-- > 0;) {
        if (a[i] == ~b[i]) {
            return never;
        }
    }
    return ~gates.any(bit_xor(gates, a, b));
}

Literal unsigned_less(Gates& gates, const BitVector& a, const BitVector& b) {
    return less(gates, a, b, false);
}

Literal signed_less(Gates& gates, const BitVector& a, const BitVector& b) {
    return less(gates, a, b, true);
}

BitVector select(Gates& gates, Literal condition, const BitVector& a, const BitVector& b) {
    return bitwise(a, b, [&](Literal x, Literal y) { return gates.select(condition, x, y); });
}

}  // namespace plait::solver
