#pragma once

#include <cstdint>
#include <vector>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

struct Move {
    StepRef step;
    /// Under TSO: the step's buffered writes reach memory. The step itself is an earlier move.
    bool commits = false;
    /// What each of the step's reads finds; or what is chosen; or the value of a branch's selector.
    Few<Bits> values = {};
    /// At a weak location: whether the step writes, and how many stores it lags behind.
    bool writes = false;
    std::uint32_t lag = 0;
};

/// An execution of a problem that reaches something new.
struct Witness {
    /// In order. Merges and branches that mirror no event may be left out, but no sink that a
    /// thread gets to. For a race goal, the two accesses come last, without values.
    std::vector<Move> moves;
    /// Empty if all that is new is a value for which the encoding had no room.
    std::vector<GoalId> goals;
    /// For the deadlock goal: threads can still move, but none can get past its loop.
    bool is_trapped = false;
};

enum class Answer : std::uint8_t {
    witness,
    /// None of the goals that are left can be reached.
    nothing,
    /// Out of budget, or interrupted.
    unknown,
};

/// Looks for executions of one problem that reach its goals.
class Prover {
public:
    virtual ~Prover() = default;

    /// Goes on from where the last call stopped. `budget` counts work, not time, so that results
    /// repeat; a unit is about a microsecond. A goal is never reported twice.
    virtual Answer find(std::uint64_t budget, Witness& witness) = 0;
    /// The goal has been reached in some other way.
    virtual void strike(GoalId goal) = 0;
};

/// What makes a run follow a witness, and check that it does.
std::vector<runtime::Waypoint> waypoints_of(const Problem& problem, const Witness& witness);

}  // namespace plait::encoder
