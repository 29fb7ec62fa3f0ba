#pragma once

#include <cstdint>
#include <vector>

#include "runtime/linearizability/specification.hpp"

namespace plait::linearizability {

/// A call that has returned.
template <class Word>
struct Outcome {
    /// The specification's, for its caller, choice and result.
    Word column;
    /// As CallCounts: the calls of other callers that come before it.
    Word follows;
};

/// Judges a whole history whose calls have any partial order, as happens-before gives them. No
/// monitor could forget much of that, since a later call may belong before all that went before.
///
/// The check tries each order without a branch, so that `Words` can build one term for all
/// histories. That has `constant(number)`, `next(state, column)`, `either(a, b)`, and
/// `unless_beyond(word, follows, caller, count)`, which is 0 if `follows` has more calls of the
/// caller than that.
template <class Words>
class CausalCheck {
public:
    using Word = typename Words::Word;
    /// By caller and position.
    using History = std::vector<std::vector<Outcome<Word>>>;

    CausalCheck(const Specification& specification, const History& history, const Words& words)
        : specification_(specification), history_(history), words_(words) {}

    /// 0 unless the history is linearizable.
    Word run() const { return ends_after(words_.constant(specification_.start), 0); }

private:
    Word ends_after(const Word& state, CallCounts made) const {
        if (made == specification_.plan.totals()) {
            return state;
        }
        Word ends = words_.constant(0);
        for (unsigned caller = 0; caller < history_.size(); ++caller) {
            if (count_for(made, caller) < history_[caller].size()) {
                ends = words_.either(
                    ends, ends_after(after(state, made, caller), made + one_call_of(caller)));
            }
        }
        return ends;
    }

    Word after(const Word& state, CallCounts made, unsigned caller) const {
        const Outcome<Word>& call = history_[caller][count_for(made, caller)];
        Word next = words_.next(state, call.column);
        for (unsigned other = 0; other < history_.size(); ++other) {
            if (other != caller && count_for(made, other) < history_[other].size()) {
                next = words_.unless_beyond(next, call.follows, other, count_for(made, other));
            }
        }
        return next;
    }

    const Specification& specification_;
    const History& history_;
    const Words& words_;
};

/// How many orders the check tries; or more than `most`.
inline std::uint64_t count_orders(const Plan& plan, std::uint64_t most) {
    std::uint64_t orders = 1;
    std::uint64_t placed = 0;
    for (const std::vector<Menu>& menus : plan.menus) {
        for (std::uint64_t own = 1; own <= menus.size() && orders <= most; ++own) {
            orders = orders * ++placed / own;
        }
    }
    return orders;
}

}  // namespace plait::linearizability
