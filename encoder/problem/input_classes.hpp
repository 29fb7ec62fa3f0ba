#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Makes a choice one of an index into `values`, and returns the value that is chosen.
TermId choose_among(Problem& problem, Step& choice, std::vector<std::uint64_t> values);

/// Lets the search take a wide input that is only tested, or that assumptions confine.
///
/// An interval of its values is a *class* if all that its thread can go on to do is the same for
/// each: which way every branch goes, what every step writes and waits for, and what every lap
/// hands to the next. Executions that differ only within a class then reach the same goals, so one
/// value stands for it. What lies beyond a goal is for a later problem, whose classes are found
/// anew.
void choose_among_classes(Problem& problem);

}  // namespace plait::encoder
