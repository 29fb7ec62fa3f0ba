#include "solver/gates.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace plait::solver {
namespace {

Literal negate_if(bool negate, Literal literal) {
    return negate ? ~literal : literal;
}

}  // namespace

std::size_t Gates::InputHash::operator()(std::span<const Literal> inputs) const noexcept {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::uint64_t hash = 0;
    for (const Literal input : inputs) {
        hash = hash * golden_ratio + static_cast<std::uint32_t>(input.dimacs());
    }
    return hash;
}

Literal Gates::both(Literal a, Literal b) {
    if (a == never || b == never || a == ~b) {
        return never;
    }
    if (a == always || a == b) {
        return b;
    }
    if (b == always) {
        return a;
    }
    const auto [gate, is_new] = conjunctions_.try_emplace({std::min(a, b), std::max(a, b)});
    if (is_new) {
        gate->second = sat_->fresh();
        define_conjunction(gate->second, gate->first);
    }
    return gate->second;
}

Literal Gates::differ(Literal a, Literal b) {
    // Negations move to the output, so the four gates over two variables are one.
    const bool negated = a.is_negated() != b.is_negated();
    const Literal low(std::min(a.variable(), b.variable()));
    const Literal high(std::max(a.variable(), b.variable()));
    if (low == high) {
        return negate_if(negated, never);
    }
    if (low == always) {
        return negate_if(negated, ~high);
    }
    const auto [gate, is_new] = differences_.try_emplace({low, high});
    if (is_new) {
        gate->second = sat_->fresh();
        define_selection(gate->second, low, ~high, high);
    }
    return negate_if(negated, gate->second);
}

Literal Gates::select(Literal condition, Literal if_true, Literal if_false) {
    if (condition.is_negated()) {
        return select(~condition, if_false, if_true);
    }
    if (condition == always || if_true == if_false) {
        return if_true;
    }
    if (if_true.is_negated()) {
        return ~select(condition, ~if_true, ~if_false);
    }
    if (if_true == always || if_true == condition) {
        return either(condition, if_false);
    }
    if (if_false == never || if_false == condition) {
        return both(condition, if_true);
    }
    if (if_false == always || if_false == ~condition) {
        return either(~condition, if_true);
    }
    if (if_true == ~if_false) {
        return same(condition, if_true);
    }
    const auto [gate, is_new] = selections_.try_emplace({condition, if_true, if_false});
    if (is_new) {
        const Literal output = gate->second = sat_->fresh();
        define_selection(output, condition, if_true, if_false);
        // Redundant, but arms that agree then propagate before the condition is known.
        sat_->add({~if_true, ~if_false, output});
        sat_->add({if_true, if_false, ~output});
    }
    return gate->second;
}

Literal Gates::all(std::vector<Literal> inputs) {
    std::erase(inputs, always);
    std::ranges::sort(inputs);
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    const auto is_contradicted = [&](Literal input) {
        return input == never || std::ranges::binary_search(inputs, ~input);
    };
    if (std::ranges::any_of(inputs, is_contradicted)) {
        return never;
    }
    if (inputs.size() <= 2) {
        return inputs.empty() ? always : both(inputs.front(), inputs.back());
    }
    const auto [gate, is_new] = wide_conjunctions_.try_emplace(std::move(inputs));
    if (is_new) {
        gate->second = sat_->fresh();
        define_conjunction(gate->second, gate->first);
    }
    return gate->second;
}

Literal Gates::any(std::vector<Literal> inputs) {
    for (Literal& input : inputs) {
        input = ~input;
    }
    return ~all(std::move(inputs));
}

void Gates::define_conjunction(Literal output, std::span<const Literal> inputs) {
    clause_.assign(1, output);
    for (const Literal input : inputs) {
        sat_->add({~output, input});
        clause_.push_back(~input);
    }
    sat_->add(clause_);
}

void Gates::define_selection(Literal output, Literal condition, Literal if_true, Literal if_false) {
    sat_->add({~condition, ~if_true, output});
    sat_->add({~condition, if_true, ~output});
    sat_->add({condition, ~if_false, output});
    sat_->add({condition, if_false, ~output});
}

}  // namespace plait::solver
