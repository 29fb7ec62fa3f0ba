#include "frontend/assembly/flags.hpp"

#include <map>

namespace plait::frontend::x86 {
namespace {

struct Condition {
    Flag flag = carry;
    bool differs_from_overflow = false;
    bool or_zero = false;
    bool is_negated = false;
};

std::optional<Condition> find_condition(std::string_view name) {
    static const std::map<std::string_view, Condition> conditions{
        {"o", {overflow}},
        {"b", {carry}},
        {"c", {carry}},
        {"ae", {.flag = carry, .is_negated = true}},
        {"e", {zero}},
        {"z", {zero}},
        {"be", {.flag = carry, .or_zero = true}},
        {"a", {.flag = carry, .or_zero = true, .is_negated = true}},
        {"s", {sign}},
        {"p", {parity}},
        {"l", {.flag = sign, .differs_from_overflow = true}},
        {"ge", {.flag = sign, .differs_from_overflow = true, .is_negated = true}},
        {"le", {.flag = sign, .differs_from_overflow = true, .or_zero = true}},
        {"g", {.flag = sign, .differs_from_overflow = true, .or_zero = true, .is_negated = true}}};
    const bool is_negated = name.starts_with('n');
    const auto found = conditions.find(name.substr(is_negated ? 1 : 0));
    if (found == conditions.end()) {
        return std::nullopt;
    }
    Condition condition = found->second;
    condition.is_negated ^= is_negated;
    return condition;
}

}  // namespace

Flags result_flags(Word result) {
    Word folded = result.resize(8);
    for (const unsigned distance : {4, 2, 1}) {
        folded = folded ^ (folded >> distance);
    }
    Flags flags;
    flags[parity] = ~folded.bit(0);
    flags[zero] = result.equals(0);
    flags[sign] = result.sign();
    return flags;
}

Flags logic_flags(Word result) {
    Flags flags = result_flags(result);
    flags[carry] = flags[overflow] = flags[zero]->like(0);
    return flags;
}

Flags addition_flags(Word left, Word right, Word result, Word carry_in) {
    Flags flags = result_flags(result);
    const Word wraps = result.below(left);
    flags[carry] = wraps | (carry_in & result.equals(left));
    flags[adjust] = (left ^ right ^ result).bit(4);
    const Word changed = left ^ result;
    flags[overflow] = (changed & (right ^ result)).sign();
    return flags;
}

Flags subtraction_flags(Word left, Word right, Word result, Word borrow_in) {
    Flags flags = result_flags(result);
    const Word wraps = left.below(right);
    flags[carry] = wraps | (borrow_in & left.equals(right));
    flags[adjust] = (left ^ right ^ result).bit(4);
    const Word changed = left ^ result;
    flags[overflow] = (changed & (left ^ right)).sign();
    return flags;
}

bool is_condition(std::string_view name) {
    return find_condition(name).has_value();
}

Word evaluate_condition(std::string_view name, const std::function<Word(Flag)>& read) {
    const Condition condition = find_condition(name).value();
    Word holds = read(condition.flag);
    if (condition.differs_from_overflow) {
        holds = holds ^ read(overflow);
    }
    if (condition.or_zero) {
        holds = holds | read(zero);
    }
    return condition.is_negated ? ~holds : holds;
}

}  // namespace plait::frontend::x86
