#pragma once

#include "tests/differential/program.hpp"
#include "tests/differential/state.hpp"

namespace plait::differential {

/// Leaves it to the caller to cut the result to size. Throws a Violation on division by zero.
Value apply(const Program& program, Operator op, Value left, Value right);

Value evaluate(const Program& program, const ThreadState& thread, const Expression& expression);

}  // namespace plait::differential
