#pragma once

#include <functional>
#include <span>
#include <vector>

#include "frontend/orders/knob.hpp"

namespace plait::drivers {

/// An order for each knob. A relaxed fence is none.
using Tuning = std::vector<runtime::MemoryOrder>;
using KnobList = std::span<const frontend::Knob>;

/// The orders that the source has.
Tuning tuning_of(KnobList knobs);

/// Acquire and release are not comparable.
bool is_at_most(runtime::MemoryOrder weak, runtime::MemoryOrder strong);
bool is_at_most(const Tuning& weak, const Tuning& strong);

/// The orders that C allows for all the knob's uses and that are just below `order`.
std::vector<runtime::MemoryOrder> next_weaker(const frontend::Knob& knob,
                                              runtime::MemoryOrder order);

/// No compare-and-swap fails with a stronger order than it succeeds with, unless the source has it
/// so. C17 and GCC want that.
bool respects_failure_orders(KnobList knobs, const Tuning& tuning);

/// Goes down from `top`, which passes, towards `bottom` until no single step down passes. If a
/// tuning fails, all weaker ones must. `passes` is asked about many steps at once first, so it
/// says yes about O(k log n) times, where k of n knobs stay above `bottom`.
Tuning weakest_between(KnobList knobs, Tuning top, const Tuning& bottom,
                       const std::function<bool(const Tuning&)>& passes);

}  // namespace plait::drivers
