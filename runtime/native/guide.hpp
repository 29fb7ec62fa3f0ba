#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/protocol/schedule.hpp"

namespace plait::runtime {

/// Tracks a run's progress along the waypoints of a model.
class Guide {
public:
    Guide() = default;
    explicit Guide(std::vector<Waypoint> waypoints);

    /// The first waypoint not yet passed, or null.
    const Waypoint* current();
    bool at_last() const { return current_ + 1 == waypoints_.size(); }
    void abandon() { *this = {}; }

    /// The actor's own next waypoint, or null. A thread passes those between its steps on its own.
    const Waypoint* next_of(Actor actor) const;
    /// That waypoint, if it is at `point`.
    const Waypoint* next_at(Actor actor, PointKey point) const;
    void pass(Actor actor);

private:
    static std::size_t index_of(Actor actor) {
        return 2 * std::size_t{actor.thread} + actor.buffer;
    }

    std::vector<Waypoint> waypoints_;
    std::size_t current_ = 0;
    /// Per actor, the positions of its waypoints still to pass, last first.
    std::vector<std::vector<std::size_t>> remaining_;
};

}  // namespace plait::runtime
