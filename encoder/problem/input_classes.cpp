#include "encoder/problem/input_classes.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_map>

#include "encoder/problem/intervals.hpp"
#include "encoder/problem/wide_inputs.hpp"

namespace plait::encoder {

namespace {

constexpr std::size_t most_classes = 256;

/// Follows one input through the steps after it, in their order.
class Classifier {
public:
    /// `arrival` is the merge whose parameter has the input's value.
    Classifier(const Terms& terms, const std::vector<Step>& steps, const std::set<StepId>& headers,
               StepId arrival, std::int64_t& budget)
        : terms_(terms),
          steps_(steps),
          headers_(headers),
          arrival_(arrival),
          input_(steps[arrival].parameters[0]),
          highest_(runtime::low_bits(terms.width(input_))),
          end_(static_cast<StepId>(steps.size())),
          budget_(budget) {}

    /// The lowest value of each class; nothing if they are too many, or too costly to find.
    std::vector<std::uint64_t> representatives() {
        find_last_use();
        std::vector<std::uint64_t> values;
        for (Bits low = 0; low <= highest_; low = end_of_class(low) + 1) {
            if (values.size() == most_classes || budget_ < 0) {
                return {};
            }
            values.push_back(static_cast<std::uint64_t>(low));
        }
        return values;
    }

private:
    Bits end_of_class(Bits low) {
        if (low == highest_ || !is_class(low, low + 1)) {
            return low;
        }
        Bits good = low + 1;
        for (Bits bad = highest_ + 1; good + 1 < bad;) {
            const Bits middle = good + (bad - good) / 2;
            (is_class(low, middle) ? good : bad) = middle;
        }
        return good;
    }

    const Interval& value_of(TermId root) {
        terms_.walk(
            root, [this](TermId id) { return values_.contains(id); },
            [this](TermId id) {
                const runtime::Term& term = terms_[id];
                std::array<Interval, 3> operands;
                std::ranges::transform(term.children(), operands.begin(),
                                       [this](TermId child) { return values_.at(child); });
                values_[id] = term.op == Operator::constant ? Interval{term.constant, term.constant}
                              : term.op == Operator::variable ? Interval::any(term.width, false)
                                                              : interval_of(terms_, term, operands);
                --budget_;
            });
        return values_.at(root);
    }

    bool follows_input(TermId term) { return term != 0 && value_of(term).follows_input; }

    bool has_effect_of_input(const Step& step) {
        bool follows = follows_input(step.selector) || follows_input(step.enabled) ||
                       follows_input(step.footprint.writes) || follows_input(step.footprint.round);
        for (const Write& write : step.writes) {
            follows |= follows_input(write.value) || follows_input(write.condition);
        }
        for (const auto& [mutex, condition] : step.keeps_locked) {
            follows |= follows_input(condition);
        }
        if (step.kind == StepKind::back_edge) {
            follows |= std::ranges::any_of(step.next[0].arguments,
                                           [this](TermId term) { return follows_input(term); });
        }
        return follows;
    }

    /// Which way leads to a merge does not depend on the input, since no branch does.
    void pass_on(const Transfer& transfer) {
        const bool is_first = ahead_.insert(transfer.target).second;
        for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
            const TermId parameter = steps_[transfer.target].parameters[index];
            const Interval passed = value_of(transfer.arguments[index]);
            Interval& known = values_[parameter];
            known = headers_.contains(transfer.target) || (!is_first && known != passed)
                        ? Interval::any(terms_.width(parameter),
                                        passed.follows_input || known.follows_input)
                        : passed;
        }
    }

    /// Calls `visit` on the steps that the interval may lead to, for as long as that returns true.
    template <class Visit>
    bool explore(Bits low, Bits high, Visit visit) {
        values_ = {{input_, Interval::between(low, high, true)}};
        for (ahead_ = {arrival_}; !ahead_.empty() && *ahead_.begin() < end_; --budget_) {
            const StepId id = ahead_.extract(ahead_.begin()).value();
            const Step& step = steps_[id];
            if (!visit(id)) {
                return false;
            }
            if (step.kind == StepKind::back_edge) {
                continue;
            }
            if (step.next.size() > 1 && value_of(step.selector).is_constant()) {
                pass_on(*std::ranges::find(step.next.begin(), step.next.end() - 1,
                                           value_of(step.selector).low, &Transfer::value));
            } else {
                std::ranges::for_each(step.next, [this](const Transfer& each) { pass_on(each); });
            }
        }
        return true;
    }

    /// A step that the whole range leaves alone, a part of it does too.
    void find_last_use() {
        StepId last = arrival_;
        explore(0, highest_, [&](StepId id) {
            last = has_effect_of_input(steps_[id]) ? id : last;
            return true;
        });
        end_ = last + 1;
    }

    bool is_class(Bits low, Bits high) {
        return budget_ >= 0 &&
               explore(low, high, [this](StepId id) { return !has_effect_of_input(steps_[id]); });
    }

    const Terms& terms_;
    const std::vector<Step>& steps_;
    const std::set<StepId>& headers_;
    StepId arrival_;
    TermId input_;
    Bits highest_;
    StepId end_;
    std::int64_t& budget_;
    /// A variable that is not here is what the input has no say in.
    std::unordered_map<TermId, Interval> values_;
    std::set<StepId> ahead_;
};

}  // namespace

TermId choose_among(Problem& problem, Step& choice, std::vector<std::uint64_t> values) {
    Terms& terms = problem.terms;
    const unsigned width = terms.width(choice.parameters[0]);
    const TermId index = problem.fresh_variable(std::bit_width(values.size()));
    TermId value = terms.constant(width, values[0]);
    for (std::size_t each = 1; each < values.size(); ++each) {
        value = terms.select(terms.with(Operator::equal, index, each),
                             terms.constant(width, values[each]), value);
    }
    choice.target = static_cast<std::uint32_t>(values.size());
    choice.parameters = {index};
    choice.representatives = std::move(values);
    return value;
}

void choose_among_classes(Problem& problem) {
    constexpr std::int64_t most_work = 4'000'000;
    std::int64_t budget = most_work;
    for (std::vector<Step>& steps : problem.threads) {
        std::set<StepId> headers;
        for (const Step& step : steps) {
            if (step.kind == StepKind::back_edge) {
                headers.insert(step.next[0].target);
            }
        }
        for (Step& step : steps) {
            if (!is_wide_input(step) || budget < 0) {
                continue;
            }
            std::vector<std::uint64_t> values =
                Classifier(problem.terms, steps, headers, step.next[0].target, budget)
                    .representatives();
            if (!values.empty()) {
                step.next[0].arguments = {choose_among(problem, step, std::move(values))};
            }
        }
    }
}

}  // namespace plait::encoder
