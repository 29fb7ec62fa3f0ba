#pragma once

#include <vector>

#include "encoder/analysis/barrier_rounds.hpp"
#include "encoder/analysis/layout.hpp"

namespace plait::encoder {

/// The order that creation, joins and barrier rounds impose on every schedule.
///
/// A node's clock says, for each other thread, how far that thread must have got. Clocks only rise
/// along a thread's line, even across arms that exclude each other, so a node that a schedule skips
/// can still be given a place in it.
class StaticOrder {
public:
    StaticOrder(const EventGraph& graph, const Layout& layout, bool use_rounds);

    const BarrierRounds& barriers() const { return barriers_; }
    /// All nodes, each after those that statically precede it.
    const std::vector<NodeId>& sequence() const { return sequence_; }
    /// Whether joins and barrier rounds alone can never leave a thread waiting.
    bool never_blocks() const { return never_blocks_; }

    /// The nodes of `other` below this position are past when `node` happens.
    Position progress(NodeId node, ThreadId other) const { return clocks_[clock_of_[node]][other]; }
    /// For nodes of one thread, their order in its line.
    bool precedes(NodeId first, NodeId second) const {
        const ThreadId thread = graph_[first].thread;
        return layout_.position(first) < (thread == graph_[second].thread
                                              ? layout_.position(second)
                                              : progress(second, thread));
    }
    bool concurrent(NodeId first, NodeId second) const {
        return first != second && !precedes(first, second) && !precedes(second, first);
    }

private:
    class Pass;
    using Clock = std::vector<Position>;

    const EventGraph& graph_;
    const Layout& layout_;
    BarrierRounds barriers_;
    std::vector<NodeId> sequence_;
    bool never_blocks_ = true;
    /// Most nodes share the clock of the one before.
    std::vector<Clock> clocks_;
    std::vector<std::uint32_t> clock_of_;
};

}  // namespace plait::encoder
