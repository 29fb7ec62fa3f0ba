#pragma once

#include <functional>
#include <map>
#include <string>

#include "drivers/orders/tuning.hpp"
#include "drivers/report/order_changes.hpp"

namespace plait::drivers {

/// By absolute path, the new text of each file that the tuning changes.
std::map<std::string, std::string> patched_texts(KnobList knobs, const Tuning& tuning);

/// The diff starts with `comment`, unless it is empty. A change lists the uses that `was_reached`
/// denies.
Patch patch_for(KnobList knobs, const Tuning& tuning, std::string_view comment,
                const std::function<bool(const frontend::KnobUse&)>& was_reached);

/// Where the knob is written; for one that cannot be rewritten, where it is used.
Location location_of(const frontend::Knob& knob);
Location location_of(const frontend::KnobUse& use);

/// As in "the load of x".
std::string operation_of(const frontend::Knob& knob);

}  // namespace plait::drivers
