#pragma once

#include <vector>

#include "encoder/analysis/layout.hpp"

namespace plait::encoder {

/// A *stretch* is a part of a thread in which it does not synchronise. If another thread writes a
/// cell between two plain accesses to it in one stretch, that write neither happens after the first
/// nor before the second: it races. So where the first race ends the check, the two accesses can be
/// taken as one. The race is still found, since nothing before it is changed.
class Stretches {
public:
    /// Unless `counts_on_races`, and the program tolerates none, no two accesses are one.
    Stretches(const EventGraph& graph, const Layout& layout, bool counts_on_races);

    /// Whether both are plain accesses, in this order, and in one stretch.
    bool join(NodeId first, NodeId second) const;

private:
    const Layout& layout_;
    /// By node: 0 if it is no such access.
    std::vector<std::uint32_t> stretch_;
};

}  // namespace plait::encoder
