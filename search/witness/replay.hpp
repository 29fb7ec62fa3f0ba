#pragma once

#include <optional>
#include <vector>

#include "encoder/prover.hpp"
#include "search/compile/program.hpp"

namespace plait::search {

/// A thread runs until it is at a step, or its buffer commits up to and including one.
struct Leg {
    ThreadId thread = 0;
    /// `none` for as far as the thread goes.
    StepId until = none;
    bool commits = false;
    std::vector<std::uint32_t> choices = {};
    /// Only until the legs are unrolled.
    Lap lap = Lap::unfinished;
};

/// Runs the legs on the problem itself, which also checks the compiled code. A thread that is
/// joined before it has ended runs to its end then. The first goal step ends the execution; empty
/// if the legs are no execution. Adds its cost to `work`.
std::optional<Witness> replay(const Problem& problem, const std::vector<Leg>& legs,
                              std::uint64_t& work);

}  // namespace plait::search
