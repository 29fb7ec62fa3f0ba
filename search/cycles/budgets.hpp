#pragma once

#include <set>

#include "search/compile/sharing.hpp"

namespace plait::search {

/// The branches that test a *budget*: a thread's own counter, in a cycle, that reaches nothing but
/// branches. If they may go either way, the counter is no part of any state. That keeps every
/// execution and adds some, so it is a relaxation. Such a branch *guesses*.
std::set<StepRef> find_budget_tests(const Problem& problem, const Sharing& sharing);

}  // namespace plait::search
