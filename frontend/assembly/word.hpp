#pragma once

#include "frontend/ir/builder.hpp"

namespace plait::frontend::x86 {

/// A value whose operators append to a function, so that an instruction reads like its manual page.
class Word {
public:
    Word(Builder& builder, Value value) : builder_(&builder), value_(value) {}

    [[nodiscard]] Value value() const { return value_; }
    [[nodiscard]] unsigned width() const { return value_.width; }
    /// A constant of the same width.
    [[nodiscard]] Word like(Bits bits) const { return {*builder_, constant(width(), bits)}; }

    [[nodiscard]] Word resize(unsigned to, bool is_signed = false) const {
        return {*builder_, builder_->resize(value_, to, is_signed)};
    }
    [[nodiscard]] Word apply(plait_operator op, Word right) const {
        return {*builder_, builder_->binary(op, value_, right.value_)};
    }

    Word operator+(Word right) const { return apply(PLAIT_ADD, right); }
    Word operator-(Word right) const { return apply(PLAIT_SUB, right); }
    Word operator*(Word right) const { return apply(PLAIT_MUL, right); }
    Word operator&(Word right) const { return apply(PLAIT_AND, right); }
    Word operator|(Word right) const { return apply(PLAIT_OR, right); }
    Word operator^(Word right) const { return apply(PLAIT_XOR, right); }
    /// The count must be below the width.
    Word operator<<(Word count) const { return apply(PLAIT_SHL, count.resize(width())); }
    Word operator>>(Word count) const { return apply(PLAIT_LSHR, count.resize(width())); }

    Word operator+(Bits right) const { return *this + like(right); }
    Word operator-(Bits right) const { return *this - like(right); }
    Word operator&(Bits right) const { return *this & like(right); }
    Word operator<<(Bits count) const { return *this << like(count); }
    Word operator>>(Bits count) const { return *this >> like(count); }
    Word operator~() const { return *this ^ like(~Bits{0}); }
    Word operator-() const { return like(0) - *this; }

    // These are one bit wide.
    [[nodiscard]] Word equals(Word right) const { return apply(PLAIT_EQ, right); }
    [[nodiscard]] Word equals(Bits right) const { return equals(like(right)); }
    [[nodiscard]] Word below(Word right) const { return apply(PLAIT_ULT, right); }
    [[nodiscard]] Word below(Bits right) const { return below(like(right)); }
    [[nodiscard]] Word bit(Word position) const { return (*this >> position).resize(1); }
    [[nodiscard]] Word bit(unsigned position) const { return bit(like(position)); }
    [[nodiscard]] Word sign() const { return apply(PLAIT_SLT, like(0)); }

    [[nodiscard]] Word lower_half() const { return resize(width() / 2); }
    [[nodiscard]] Word upper_half() const { return (*this >> width() / 2).lower_half(); }

private:
    Builder* builder_;
    Value value_;
};

/// `condition ? first : second` without a branch, and so without a goal.
inline Word select(Word condition, Word first, Word second) {
    if (condition.value().is_constant() || first.value() == second.value()) {
        return condition.value().is(0) ? second : first;
    }
    const Word mask = condition.resize(first.width(), true);
    return second ^ ((first ^ second) & mask);
}

inline Word concatenate(Word high, Word low) {
    const unsigned width = high.width() + low.width();
    const Word shifted = high.resize(width) << low.width();
    return shifted | low.resize(width);
}

}  // namespace plait::frontend::x86
