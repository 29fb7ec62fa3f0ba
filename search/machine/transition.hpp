#pragma once

#include <vector>

#include "search/states/state.hpp"

namespace plait::search {

using Choices = std::vector<std::uint32_t>;

/// An instruction that has met shared state, and whether it changed it.
struct SharedAccess {
    std::uint32_t instruction = 0;
    bool writes = false;
};

enum class Result : std::uint8_t {
    moves,
    /// It moves, and uses up something of `Spent`.
    spends,
    /// It ends an iteration that changed nothing, and has done nothing else. Only a livelock needs
    /// such a transition: any other execution is as good without the whole iteration.
    stutters,
    goal,
};

/// One way in which a thread's transition, or a commit, can go.
struct Outcome {
    Result result = Result::moves;
    /// For a goal, its step.
    LocalId to = 0;
    std::uint8_t spent = 0;
    Lap lap = Lap::unfinished;
    bool is_dead_end = false;
    /// A compare-and-exchange has failed for no reason. No run need, so it ends no livelock.
    bool fails_weakly = false;
    /// An access has lagged. No run need do that either. With a blurred store, none may be able to.
    bool lags = false;
    bool is_blurred = false;
    /// Of a weak problem: which of the machine's histories it leaves.
    std::uint32_t history = 0;
    /// How many back edges it takes, and the last of them.
    std::uint32_t laps = 0;
    StepId back_edge = none;
    Range writes = {};
    Range births = {};
    Range choices = {};
    Range clock_actions = {};

    bool is_fair() const { return !fails_weakly && !lags; }
};

/// What a thread, or its store buffer, can do in a state.
struct Transition {
    /// None if it is blocked.
    Range outcomes;
    Range accesses;
    /// The steps at which it did not pause, since they are of the region that it began in.
    Range region = {};
    /// It is blocked until a thread of this class moves.
    ClassId waits_for = none;
    /// It tests a budget, so a real thread may have only some of these outcomes.
    bool guesses = false;
};

}  // namespace plait::search
