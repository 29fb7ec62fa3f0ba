#pragma once

#include <optional>
#include <span>
#include <vector>

#include "search/team/sharding.hpp"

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
///
/// All processes together find the states that are *free*, from which some path escapes. The rest
/// go to the leader, and mostly there are none.
class Traps {
public:
    /// By job: those that lead to its states.
    using Moves = std::span<const std::vector<Layers::InnerMove>>;

    Traps(const Sharding& sharding, Team& team)
        : sharding_(sharding), team_(team), parts_(sharding.jobs) {}

    /// A shard's states of the layer are taken in the order of their indices, and some again. Jobs
    /// may call this side by side.
    void add(StateId state, std::uint32_t index, const Prospects& prospects);
    /// Once the layer is done, in all processes. Only the leader gets the answer. A livelock goes
    /// before a trap that serves.
    std::optional<Trap> find(Moves moves);
    void forget_layer();
    std::size_t bytes() const;

private:
    struct Entry {
        StateId state;
        Prospects prospects;
    };

    /// Of one shard.
    struct alignas(64) Part {
        std::uint32_t first_number = 0;
        /// By number, from the first.
        std::vector<std::uint32_t> indices;
        /// By index.
        std::vector<Entry> entries;
        /// The *places* of this process's states number them through all its parts.
        std::size_t first_place = 0;
    };

    struct Edge {
        StateId from;
        StateId to;
        std::uint32_t mover;
    };

    class Liberator;

    std::size_t place_of(StateId state) const;
    static std::optional<Trap> find_among(std::span<const Entry> entries,
                                          std::span<const Edge> edges);

    const Sharding& sharding_;
    Team& team_;
    std::vector<Part> parts_;
};

}  // namespace plait::search
