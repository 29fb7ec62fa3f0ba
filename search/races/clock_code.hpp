#pragma once

#include <vector>

#include "search/compile/sharing.hpp"

namespace plait::search {

/// A thread's clocks, after the ghosts that they stand in for.
enum OwnClock : std::uint8_t { knows_clock, released_clock, collected_clock };

/// An instruction for `Clocks`, whose condition is still a term.
struct ClockAction {
    Opcode opcode;
    std::uint32_t target;
    OwnClock own = knows_clock;
    TermId condition = Terms::yes;
};

bool suits_clocks(const Problem& problem);

/// What the step's ghosts are sure to pass on, whichever access is selected. What this fails to see
/// in their terms leaves a clock behind, and so can only make a race seem possible.
std::vector<ClockAction> clock_actions(const Problem& problem, const Sharing& sharing,
                                       const Step& step);

}  // namespace plait::search
