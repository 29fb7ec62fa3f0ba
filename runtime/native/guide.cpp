#include "runtime/native/guide.hpp"

#include <algorithm>

namespace plait::runtime {

Guide::Guide(std::vector<Waypoint> waypoints) : waypoints_(std::move(waypoints)) {
    for (std::size_t position = waypoints_.size(); position-- > 0;) {
        const std::size_t actor = index_of(waypoints_[position].actor);
        remaining_.resize(std::max(remaining_.size(), actor + 1));
        remaining_[actor].push_back(position);
    }
}

const Waypoint* Guide::current() {
    for (; current_ < waypoints_.size(); ++current_) {
        if (const Waypoint* waypoint = &waypoints_[current_];
            next_of(waypoint->actor) == waypoint) {
            return waypoint;
        }
    }
    return nullptr;
}

const Waypoint* Guide::next_of(Actor actor) const {
    const std::size_t index = index_of(actor);
    return index < remaining_.size() && !remaining_[index].empty()
               ? &waypoints_[remaining_[index].back()]
               : nullptr;
}

const Waypoint* Guide::next_at(Actor actor, PointKey point) const {
    const Waypoint* waypoint = next_of(actor);
    return waypoint != nullptr && waypoint->point == point ? waypoint : nullptr;
}

void Guide::pass(Actor actor) {
    remaining_[index_of(actor)].pop_back();
}

}  // namespace plait::runtime
