#pragma once

#include <cstddef>
#include <functional>

namespace plait::frontend {

/// How many threads `in_parallel` starts at most.
std::size_t parallel_threads();

/// Calls `work` with each number below `count`, on threads whose stacks are deep enough for Clang.
/// Once all have ended, it throws what the first call that failed has thrown.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace plait::frontend
