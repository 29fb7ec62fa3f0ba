#pragma once

#include <optional>
#include <set>
#include <vector>

#include "encoder/prover.hpp"
#include "search/compile/program.hpp"
#include "search/sleepers/counted_sleepers.hpp"

namespace plait::search {

/// A thread runs until it is at a step, or its buffer commits up to and including one.
struct Segment {
    ThreadId thread = 0;
    /// `none` for as far as the thread goes.
    StepId until = none;
    bool commits = false;
    std::vector<std::uint32_t> choices = {};
    /// Only until the segments are unrolled.
    Lap lap = Lap::unfinished;
    /// The back edges that the thread takes on the way; `none` for as few as there may be.
    std::uint32_t laps = 0;
};

/// Runs the segments on the problem itself, which also checks the compiled code. A thread that is
/// joined before it has ended runs to its end then. The first goal step ends the execution; empty
/// if the segments are no execution. Adds its cost to `work`.
///
/// The branches in `guesses` take one of the choices. Where that is wrong, the thread goes round
/// alone until it is right. If sleepers are `counted`, each signal wakes the one that goes on.
std::optional<Witness> replay(const Problem& problem, const CountedSleepers* counted,
                              const std::set<StepRef>& guesses,
                              const std::vector<Segment>& segments, std::uint64_t& work);

}  // namespace plait::search
