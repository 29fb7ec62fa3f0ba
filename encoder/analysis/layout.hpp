#pragma once

#include <vector>

#include "encoder/analysis/dominators.hpp"
#include "encoder/types.hpp"

namespace plait::encoder {

/// Puts each thread's nodes in one line, in which every path runs forwards. Short arms come before
/// long ones, and the thread's end is last.
class Layout {
public:
    explicit Layout(const EventGraph& graph);

    ThreadId thread_count() const { return static_cast<ThreadId>(threads_.size()); }
    const std::vector<NodeId>& nodes(ThreadId thread) const { return threads_[thread].nodes; }
    const Few<Position, 2>& successors(ThreadId thread, Position position) const {
        return threads_[thread].successors[position];
    }
    const Dominators& dominators(ThreadId thread) const { return threads_[thread].dominators; }
    Position position(NodeId node) const { return positions_[node]; }
    /// The thread's end, or 0 if no run has seen it.
    NodeId end_of(ThreadId thread) const { return threads_[thread].end; }

    /// False only if no path leads from one position to the other.
    bool may_reach(ThreadId thread, Position from, Position to) const;

private:
    struct Line {
        std::vector<NodeId> nodes;
        std::vector<Few<Position, 2>> successors;
        Dominators dominators;
        NodeId end = 0;
    };

    std::vector<Line> threads_;
    std::vector<Position> positions_;
};

}  // namespace plait::encoder
