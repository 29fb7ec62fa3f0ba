#pragma once

#include <optional>
#include <set>
#include <utility>

#include "search/expander.hpp"

namespace plait::search {

/// Takes random moves from the first state. No random run lags, and a search in layers comes to the
/// end of the program last; so this is how a weak bug is found in a test that is too large to
/// prove.
class Walker {
public:
    Walker(const Locals& locals, Expander& expander) : locals_(locals), expander_(expander) {}

    /// One walk, and the goal step that it came to, if no other has.
    std::optional<ReachedGoal> walk();

private:
    std::uint32_t random_below(std::size_t bound);
    /// Null if the transition leads nowhere.
    const Outcome* choose(std::span<const Outcome> outcomes);

    const Locals& locals_;
    Expander& expander_;
    std::uint64_t draws_ = 0;
    /// In this walk, one in so many transitions may lag.
    std::uint32_t lag_odds_ = 1;
    std::set<std::pair<ClassId, StepId>> reached_;
};

}  // namespace plait::search
