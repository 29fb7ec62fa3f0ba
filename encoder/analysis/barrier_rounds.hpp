#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "encoder/analysis/layout.hpp"

namespace plait::encoder {

struct Round {
    Address barrier = 0;
    /// How many threads fill it.
    std::uint32_t count = 0;
    /// Each thread's arrivals; they lie on different paths.
    std::map<ThreadId, Few<NodeId>> arrivals;

    bool can_fill() const { return arrivals.size() == count; }
};

/// Same-barrier-round (Kokologiannakis and Vafeiadis, "BAM"): where the graph alone tells which
/// waits meet, a round is one point of the order and arrivals need no order among themselves. That
/// holds if no more threads use a barrier than it is made for, and each wait is its thread's n-th
/// on every path. The waits at other barriers count their arrivals in a cell.
class BarrierRounds {
public:
    BarrierRounds() = default;
    BarrierRounds(const EventGraph& graph, const Layout& layout, std::set<Address> excluded);

    const std::vector<Round>& rounds() const { return rounds_; }
    /// The round of an arrival or departure, or `none`.
    std::uint32_t round_of(NodeId node) const;

private:
    std::vector<Round> rounds_;
    std::unordered_map<NodeId, std::uint32_t> round_of_;
};

}  // namespace plait::encoder
