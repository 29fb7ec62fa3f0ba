#pragma once

#include "tests/differential/generator.hpp"

namespace plait::differential {

/// Two conflicting accesses that relaxed flags keep apart, so that they are never next at the same
/// time. Between them lies synchronisation that orders them in all schedules, in most, or in none.
/// No branch depends on which, so only a checker's own idea of happens-before leads it to a race.
Program generate_handover(Dice& dice, const Style& style);

}  // namespace plait::differential
