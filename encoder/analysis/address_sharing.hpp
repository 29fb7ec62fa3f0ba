#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "encoder/types.hpp"

namespace plait::encoder {

/// The addresses that an encoding allows each node; any other is a goal. So any set that includes
/// the node's own is sound, and a good guess saves a run for each address.
///
/// As in SATCheck, a node may use what other instances of its source site have used. Here that is
/// narrowed to the values that its address can take, given the values seen in memory.
class Targets {
public:
    /// Shares among the nodes in `varying`, whose addresses are known not to fold.
    Targets(const EventGraph& graph, const std::set<NodeId>& varying);

    std::span<const Address> of(NodeId node) const;
    /// How many addresses sharing has added.
    std::size_t shared() const { return shared_; }

private:
    class Guesser;

    const EventGraph& graph_;
    std::unordered_map<NodeId, std::vector<Address>> widened_;
    std::size_t shared_ = 0;
};

}  // namespace plait::encoder
