#pragma once

#include "encoder/problem/problem.hpp"
#include "search/types.hpp"

namespace plait::search {

/// Whether a thread need not pause between a load and this compare-and-swap, which expects what
/// that has read and goes round again if it fails.
///
/// An attempt that fails changes nothing, so an execution is as good without it. One that succeeds
/// finds the value that was loaded, so the load could as well be made just before it. Nothing else
/// in the iteration may have an effect, but for drafts. Those are made by every attempt, so
/// whatever races with one of a failed attempt races with the next one's.
bool is_fused_retry(const Problem& problem, StepRef exchange);

}  // namespace plait::search
