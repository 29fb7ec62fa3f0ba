#include "encoder/problem/set_arithmetic.hpp"

namespace plait::encoder {

SetArithmetic::Set SetArithmetic::of(std::vector<Bits> values) {
    work_ += values.size();
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() > largest) {
        return anything;
    }
    const auto [entry, fresh] = ids_.try_emplace(std::move(values), sets_.size());
    if (fresh) {
        sets_.push_back(&entry->first);
    }
    return entry->second;
}

SetArithmetic::Set SetArithmetic::unite(std::vector<Set> sets) {
    work_ += sets.size();
    std::erase(sets, empty);
    std::ranges::sort(sets);
    sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
    if (sets.size() <= 1 || sets.back() == anything) {
        return sets.empty() ? empty : sets.back();
    }
    std::vector<Bits> values;
    for (const Set set : sets) {
        values.insert(values.end(), sets_[set]->begin(), sets_[set]->end());
        if (values.size() > 16 * largest) {
            return anything;
        }
    }
    return of(std::move(values));
}

SetArithmetic::Set SetArithmetic::apply(const Terms& terms, const runtime::Term& term,
                                        const std::array<Set, 3>& operands) {
    ++work_;
    if (term.op == Operator::select) {
        return unite({operands[1], operands[2]});
    }
    const auto [entry, fresh] =
        results_.try_emplace({static_cast<std::uint32_t>(term.op) << 16 | term.width << 8,
                              terms.width(term.operands[0]), operands[0], operands[1]});
    if (fresh) {
        entry->second = compute(terms, term, operands);
    }
    return entry->second;
}

SetArithmetic::Set SetArithmetic::compute(const Terms& terms, const runtime::Term& term,
                                          const std::array<Set, 3>& operands) {
    const Set first = operands[0];
    const Set second = term.children().size() == 2 ? operands[1] : of({0});
    if (first == anything || second == anything ||
        sets_[first]->size() * sets_[second]->size() > 4 * largest) {
        return term.width == 1 ? of({0, 1}) : anything;
    }
    std::vector<Bits> values;
    for (const Bits left : *sets_[first]) {
        for (const Bits right : *sets_[second]) {
            values.push_back(evaluate(terms, term, {left, right, 0}));
        }
    }
    return of(std::move(values));
}

}  // namespace plait::encoder
