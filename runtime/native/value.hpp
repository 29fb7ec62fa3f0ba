#pragma once

#include "runtime/hooks.h"
#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

/// A scalar that computes its bits and its term together, as instrumented code does.
struct Value {
    Bits bits = 0;
    TraceTerm term = 0;
    unsigned width = max_width;

    Value() = default;
    Value(unsigned value_width, Bits constant)
        : bits(constant & low_bits(value_width)), width(value_width) {}
    /// Fits a value from instrumented code to a width.
    Value(unsigned value_width, plait_value value);

    Address address() const { return static_cast<Address>(bits); }
    plait_value pair() const { return {bits, term}; }
    /// The term, or a constant term if there is none.
    TraceTerm operand() const;
    bool is_constant(Bits constant) const { return term == 0 && bits == constant; }
};

inline Value truth(bool value) {
    return {1, Bits{value}};
}

inline Value as_address(plait_value value) {
    return {address_width, value};
}

Value apply(Operator op, const Value& left, const Value& right);
Value resize(const Value& value, unsigned width);
Value select(const Value& condition, const Value& first, const Value& second);

inline Value apply(Operator op, const Value& left, Bits right) {
    return apply(op, left, Value(left.width, right));
}

template <class Right>
Value operator+(const Value& left, const Right& right) {
    return apply(Operator::add, left, right);
}

template <class Right>
Value operator&(const Value& left, const Right& right) {
    return apply(Operator::bit_and, left, right);
}

template <class Right>
Value operator|(const Value& left, const Right& right) {
    return apply(Operator::bit_or, left, right);
}

template <class Right>
Value equal(const Value& left, const Right& right) {
    return apply(Operator::equal, left, right);
}

inline Value operator~(const Value& value) {
    return apply(Operator::bit_xor, value, ~Bits{0});
}

}  // namespace plait::runtime
