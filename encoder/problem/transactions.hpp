#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Groups each thread's steps into transactions. Unless `grows`, each is one event and the steps
/// that the thread then takes alone.
///
/// Otherwise it is as in Lipton's reduction and Elmas and Qadeer's use of it: steps that can move
/// later, at most one that cannot move, and steps that can move earlier. An access moves both ways
/// if a mutex or the static order separates it from every access it conflicts with. A step that may
/// block or race always begins a transaction, so that a thread can be seen waiting there.
void assign_transactions(Problem& problem, bool grows);

}  // namespace plait::encoder
