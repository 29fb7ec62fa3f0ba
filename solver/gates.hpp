#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "solver/literal.hpp"
#include "solver/sat.hpp"

namespace plait::solver {

// Boolean gates. Each result is equivalent to its function, so it may be used in either polarity.
// Constant and repeated inputs are folded away, and a gate is built only once.
class Gates {
public:
    explicit Gates(Sat& sat) : sat_(&sat) {}

    Sat& sat() { return *sat_; }

    Literal both(Literal a, Literal b);
    Literal either(Literal a, Literal b) { return ~both(~a, ~b); }
    Literal differ(Literal a, Literal b);
    Literal same(Literal a, Literal b) { return ~differ(a, b); }
    Literal select(Literal condition, Literal if_true, Literal if_false);
    Literal all(std::vector<Literal> inputs);
    Literal any(std::vector<Literal> inputs);

private:
    struct InputHash {
        std::size_t operator()(std::span<const Literal> inputs) const noexcept;
    };

    template <typename Inputs>
    using Table = std::unordered_map<Inputs, Literal, InputHash>;

    void define_conjunction(Literal output, std::span<const Literal> inputs);
    void define_selection(Literal output, Literal condition, Literal if_true, Literal if_false);

    Sat* sat_;
    Table<std::array<Literal, 2>> conjunctions_;
    Table<std::array<Literal, 2>> differences_;
    Table<std::array<Literal, 3>> selections_;
    Table<std::vector<Literal>> wide_conjunctions_;
    std::vector<Literal> clause_;
};

}  // namespace plait::solver
