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
    /// Each method takes walks of its own.
    Walker(const Program& program, const Locals& locals, Expander& expander)
        : program_(program),
          locals_(locals),
          expander_(expander),
          draws_(program.looks_ahead ? Word{1} << 48 : 0) {}

    /// One walk, and the goal step that it came to, if no other has.
    std::optional<ReachedGoal> walk();
    /// Threads that run one function tend to have the same rare goals. So this goes the way to a
    /// goal step without the class that has got there, and then lets each other thread go on alone.
    /// The way must have swapped no ids. Work is counted as the expander does.
    std::vector<ReachedGoal> echo(const ReachedGoal& reached, std::uint64_t most_work);

private:
    std::uint32_t random_below(std::size_t bound);
    void begin_walk();
    /// Holds back up to two classes, or puts all in an order: that of their creation, its reverse,
    /// or a random one.
    void choose_precedence();
    /// Null if the transition leads nowhere.
    const Outcome* choose(std::span<const Outcome> outcomes);
    const Outcome* try_group(const Group& group, Link& link);
    const Outcome* try_class(ClassId class_id, LocalId preferred, Link& link);
    const Outcome* take_move(LocalId latest, Link& link);
    /// Adds to `way` what `move(latest, link)` gives, from the machine's state up to a goal step.
    template <class Move>
    std::optional<ReachedGoal> go_on(std::vector<Link>& way, Move move);

    const Program& program_;
    const Locals& locals_;
    Expander& expander_;
    std::uint64_t draws_;
    /// In this walk, one in so many transitions may lag.
    std::uint32_t lag_odds_ = 1;
    /// The same for selecting an access, or 0; and for passing the turn to another thread.
    std::uint32_t spending_odds_ = 0;
    std::uint32_t patience_ = 1;
    /// By class: its threads move only if none with a lower place can, for so many more moves.
    std::vector<std::uint32_t> places_;
    std::size_t ordered_moves_ = 0;
    /// The places of a state's groups, and when each would be tried without them.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> turns_;
    std::size_t longest_walk_ = 0;
    std::set<std::pair<ClassId, StepId>> reached_;
};

}  // namespace plait::search
