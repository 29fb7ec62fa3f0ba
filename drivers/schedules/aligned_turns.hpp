#pragma once

#include <vector>

#include "drivers/schedules/outline.hpp"
#include "runtime/protocol/schedule.hpp"

namespace plait::drivers {

/// A saved turn, and how far along the outline it took the run.
struct AlignedTurn {
    runtime::Turn turn;
    /// The actions before this position may be taken in the turn.
    std::size_t end = 0;
    /// And they must be, since another actor's come before this one moves again.
    bool is_binding = true;
};

/// A file does not say which turn took which action, so each gets as many as it can have taken.
std::vector<AlignedTurn> align_turns(const std::vector<runtime::Turn>& turns,
                                     const Outline& outline);

}  // namespace plait::drivers
