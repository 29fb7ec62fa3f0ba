#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Groups each thread's steps into slots. Without `transactions` a slot is one event and the steps
/// that the thread then takes alone.
///
/// With them it is a transaction, as in Lipton's reduction and Elmas and Qadeer's use of it: steps
/// that can move later, at most one that cannot move, and steps that can move earlier. An access
/// moves both ways if a mutex or the static order separates it from every access it conflicts with.
/// A step that may block or race always begins a slot, so that a thread can be seen waiting there.
void assign_slots(Problem& problem, bool transactions);

}  // namespace plait::encoder
