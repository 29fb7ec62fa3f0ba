#pragma once

#include <functional>
#include <span>

#include "search/expander.hpp"
#include "search/team/courier.hpp"

namespace plait::search {

/// Fills in the way to each of the leader's `goals`, with the leader's numbers for local states.
/// Each process follows the links back for as long as they lead to states of its own, and then
/// hands the goal on. Helpers have no goals.
void trace_ways(std::span<ReachedGoal> goals, Team& team, const Sharding& sharding,
                Courier& courier, const std::function<Link(StateId)>& link_to);

/// Without its way.
void put_goal(Parcel& parcel, const ReachedGoal& goal, const Courier& courier);
ReachedGoal get_goal(ParcelReader& reader, Courier& courier);

}  // namespace plait::search
