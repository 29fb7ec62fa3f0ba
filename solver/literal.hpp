#pragma once

#include <compare>

namespace plait::solver {

// A variable or its negation, numbered as in DIMACS. Variable 1 is true in every model.
class Literal {
public:
    constexpr Literal() = default;
    constexpr explicit Literal(int dimacs) : dimacs_(dimacs) {}

    constexpr int dimacs() const { return dimacs_; }
    constexpr int variable() const { return is_negated() ? -dimacs_ : dimacs_; }
    constexpr bool is_negated() const { return dimacs_ < 0; }
    constexpr bool is_constant() const { return variable() == 1; }

    constexpr Literal operator~() const { return Literal(-dimacs_); }
    constexpr auto operator<=>(const Literal&) const = default;

private:
    int dimacs_ = -1;
};

inline constexpr Literal always{1};
inline constexpr Literal never{-1};

}  // namespace plait::solver
