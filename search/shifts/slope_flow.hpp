#pragma once

#include <map>

#include "search/shifts/counters.hpp"
#include "search/shifts/shift.hpp"

namespace plait::search {

/// A shift in the making.
struct ShiftDraft {
    const Program& program;
    const Counters& counters;
    bool is_of_clock = false;
    Shift shift;
    /// The cells that have one slope throughout. Other shared variables are flat, and other private
    /// cells have the slope of what was last stored.
    std::map<Home, Slope> homes = {};
};

/// Follows the slopes through a class's code, and fills in its part of the shift. `is_clear` then
/// only says which steps are no obstacles themselves. Adds to `homes` the cells that need a slope;
/// if it does, all classes have to be followed again.
void follow_slopes(ShiftDraft& draft, ClassId id);

}  // namespace plait::search
