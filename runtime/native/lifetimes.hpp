#pragma once

#include "runtime/native/events.hpp"

/// Where objects begin and end.
namespace plait::runtime {

void create_globals();
/// The locals and thread-locals that the thread still has.
void end_objects_of(Thread& thread);
/// A string literal of a library model.
std::string_view constant_text(plait_value address);

}  // namespace plait::runtime
