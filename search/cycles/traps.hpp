#pragma once

#include <optional>
#include <span>
#include <vector>

#include "search/states/layers.hpp"

namespace plait::search {

/// What the moves of one state say about livelock.
struct Prospects {
    /// Some thread gets past its loop, the program ends, or the search does not follow a move.
    bool escapes = false;
    /// How many threads and buffers can move; `none` unless all were tried.
    std::uint32_t movers = none;
    /// Some thread waits where no violation that is listed has had one wait.
    bool waits_anew = true;
    /// A back edge by which a thread begins its endless loop anew, having got through a wait.
    std::optional<StepRef> serves = {};
};

/// A set of states that no move leads out of.
struct Trap {
    StateId state;
    /// If so, the threads in it get through their waits for ever, which is no livelock.
    std::optional<StepRef> serves;
};

/// Finds livelocks. A thread's rank stays the same until it has got past its outermost cycle, so a
/// trap lies within one layer, as a strongly connected component from which no move escapes.
///
/// A timed wait decides at its start whether it will be woken, and comes to a dead end if it is
/// not. Such a move is no escape. But nor is a component a trap if others only go round while such
/// a thread is put off: in one of its states, everyone who can move must have a move that stays.
///
/// A transition that guesses is a way out only if it is one whichever way it goes.
class Traps {
public:
    /// The layer's states are taken in the order of their indices, and some again.
    void add(StateId state, std::uint32_t index, const Prospects& prospects);
    /// Once the layer is done. Forgets it. A livelock goes before a trap that serves.
    std::optional<Trap> find(std::span<const Layers::InnerMove> moves);
    std::size_t bytes() const;

private:
    std::uint32_t index_of(StateId state) const { return indices_[state - first_]; }
    /// By index: whether some path escapes.
    std::vector<bool> find_free(std::span<const Layers::InnerMove> moves) const;
    std::optional<Trap> find_among(const std::vector<bool>& is_free,
                                   std::span<const Layers::InnerMove> moves) const;

    StateId first_ = 0;
    /// By state, from the first.
    std::vector<std::uint32_t> indices_;
    /// By index.
    std::vector<std::pair<StateId, Prospects>> states_;
};

}  // namespace plait::search
