#pragma once

#include <vector>

#include "tests/differential/oracle.hpp"
#include "tests/differential/rc11/axioms.hpp"
#include "tests/differential/rc11/threads.hpp"

namespace plait::differential::rc11 {

/// Adds the races and the misuses of freed memory that a consistent execution has.
void judge_memory(const Execution& execution, const Axioms& axioms, bool races, Truth& truth);

/// Adds the threads' failures, or else the deadlock or livelock, when none of them can go on.
void judge_threads(const Execution& execution, const std::vector<Thread>& threads,
                   const Interpreter& interpreter, Flaw flaw, Truth& truth);

}  // namespace plait::differential::rc11
