#pragma once

#include <optional>
#include <set>
#include <utility>

#include "search/expander.hpp"

namespace plait::search {

/// Takes random moves from the first state. A search comes to the end of the program last, and a
/// run costs far more and never lags. So this is how most goals are found before any search
/// has grown large, and how a bug is found in a test that is too large to prove.
class Walker {
public:
    Walker(const Program& program, const Locals& locals, Expander& expander)
        : program_(program), locals_(locals), expander_(expander) {}

    /// One walk, and the goal step that it came to, if no other has.
    std::optional<ReachedGoal> walk();

private:
    std::uint32_t random_below(std::size_t bound);
    void begin_walk();
    /// Null if the transition leads nowhere.
    const Outcome* choose(std::span<const Outcome> outcomes);
    const Outcome* try_group(const Group& group, Link& link);
    const Outcome* take_move(LocalId latest, Link& link);

    const Program& program_;
    const Locals& locals_;
    Expander& expander_;
    std::uint64_t draws_ = 0;
    /// In this walk, one in so many transitions may lag.
    std::uint32_t lag_odds_ = 1;
    /// The same for selecting an access, or 0; and for passing the turn to another thread.
    std::uint32_t spending_odds_ = 0;
    std::uint32_t patience_ = 1;
    /// By class: its threads move only if no other can, for so many more moves.
    std::vector<bool> is_held_back_;
    std::size_t holding_moves_ = 0;
    std::size_t longest_walk_ = 0;
    std::set<std::pair<ClassId, StepId>> reached_;
};

}  // namespace plait::search
