#include "tests/differential/shrinker.hpp"

#include <algorithm>
#include <array>

#include "tests/differential/comparison.hpp"

namespace plait::differential {
namespace {

bool closes(const Statement& first, const Statement& second) {
    const bool unlocks = second.action == Action::unlock ||
                         second.action == Action::unlock_rwlock ||
                         second.action == Action::spin_unlock;
    return (unlocks && domain_of(first.action) == domain_of(second.action)) ||
           (first.action == Action::create && second.action == Action::join &&
            first.link == second.link);
}

/// Edits the trial in place, and undoes each edit that loses the failure.
class Shrinker {
public:
    Shrinker(Trial& trial, const std::function<bool(const Trial&)>& still_fails, int budget)
        : trial_(trial), still_fails_(still_fails), budget_(budget) {}

    void run() {
        for (std::string before; before != text_ || before.empty();) {
            before = text_ = print_case(trial_, {});
            drop_observations();
            for (Function& function : trial_.program.functions) {
                attempt(function.body, {});
            }
            for (Function& function : trial_.program.functions) {
                shrink(function.body);
            }
        }
        drop_options();
    }

private:
    bool fails() {
        if (budget_ == 0) {
            return false;
        }
        std::optional<Truth> truth = enumerate(trial_.program, trial_.model, trial_.races);
        if (!truth || truth->violations.empty() != trial_.truth.violations.empty() ||
            truth->outcomes.empty() != trial_.truth.outcomes.empty()) {
            return false;
        }
        std::swap(trial_.truth, *truth);
        std::string text = print_case(trial_, {});
        // An edit of code that nothing calls changes no text.
        const bool differs = text != text_;
        budget_ -= differs ? 1 : 0;
        if (differs && !still_fails_(trial_)) {
            std::swap(trial_.truth, *truth);
            return false;
        }
        text_ = std::move(text);
        return true;
    }

    template <class Part>
    bool attempt(Part& part, Part smaller) {
        std::swap(part, smaller);
        if (fails()) {
            return true;
        }
        std::swap(part, smaller);
        return false;
    }

    template <class Items>
    static Items without(Items items, std::size_t position) {
        items.erase(items.begin() + position);
        return items;
    }

    void drop_observations() {
        std::vector<Register>& observed = trial_.program.observed;
        attempt(observed, {});
        for (std::size_t i = observed.size(); i-- > 0;) {
            attempt(observed, without(observed, i));
        }
    }

    void drop_options() {
        for (std::size_t i = trial_.options.size(); i-- > 0;) {
            if (trial_.options[i].starts_with("--no-") && trial_.options[i] != "--no-warmup") {
                attempt(trial_.options, without(trial_.options, i));
            }
        }
    }

    bool remove(Block& block, std::size_t position) {
        const Statement statement = block[position];
        const Block rest = without(block, position);
        for (std::size_t i = position; i < rest.size(); ++i) {
            if (closes(statement, rest[i]) && attempt(block, without(rest, i))) {
                return true;
            }
        }
        if (attempt(block, rest)) {
            return true;
        }
        return std::ranges::any_of(
            std::array{&statement.body, &statement.otherwise}, [&](const Block* inner) {
                Block hoisted = rest;
                hoisted.insert(hoisted.begin() + position, inner->begin(), inner->end());
                return !inner->empty() && attempt(block, hoisted);
            });
    }

    void shrink(Block& block) {
        for (std::size_t i = block.size(); i-- > 0;) {
            if (!remove(block, i)) {
                if (block[i].action == Action::count && block[i].value.op == Operator::constant &&
                    block[i].value.value > 2) {
                    attempt(block[i].value, constant(block[i].value.value - 1));
                }
                shrink(block[i].body);
                shrink(block[i].otherwise);
                shrink(block[i].value);
                shrink(block[i].lvalue.index);
            }
        }
    }

    void shrink(Expression& expression) {
        // Without its test, a tally would show where the oracle stops counting.
        if (!is_binary(expression.op) || expression.op == Operator::reached) {
            return;
        }
        for (const Expression& operand : std::vector(expression.operands)) {
            const bool is_pointer =
                operand.op == Operator::address ||
                (operand.op == Operator::read && operand.value < pointer_registers);
            if (!is_pointer && attempt(expression, operand)) {
                shrink(expression);
                return;
            }
        }
    }

    Trial& trial_;
    const std::function<bool(const Trial&)>& still_fails_;
    int budget_;
    std::string text_;
};

}  // namespace

Trial shrink(Trial trial, const std::function<bool(const Trial&)>& still_fails, int budget) {
    Shrinker(trial, still_fails, budget).run();
    return trial;
}

}  // namespace plait::differential
