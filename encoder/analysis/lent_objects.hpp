#pragma once

#include <set>

#include "encoder/analysis/address_sharing.hpp"

namespace plait::encoder {

/// The addresses of the objects born in a run that something may reach through a pointer of
/// unknown age: another thread, or one of the nodes in `varying`. If each lap of a loop made such
/// an object at one address, a use after its end would go unseen. An object with a hidden cell
/// counts too, since that would outlive it.
std::set<Address> find_lent_objects(const EventGraph& graph, const Targets& targets,
                                    const std::set<NodeId>& varying);

}  // namespace plait::encoder
