#pragma once

#include <cstdint>
#include <vector>

#include "encoder/types.hpp"

namespace plait::encoder {

/// Dominance in a DAG whose vertices are numbered in topological order, from the root 0.
class Dominators {
public:
    Dominators() = default;
    explicit Dominators(const std::vector<Few<std::uint32_t, 2>>& successors);

    std::uint32_t immediate(std::uint32_t vertex) const { return immediate_[vertex]; }
    bool dominates(std::uint32_t first, std::uint32_t second) const {
        return entry_[second] - entry_[first] < descendants_[first];
    }
    /// Whether every path from the immediate dominator that gets this far passes through `vertex`.
    bool rejoins(std::uint32_t vertex) const {
        return bypass_[vertex] == none || bypass_[vertex] < immediate_[vertex];
    }
    /// Whether every path that gets this far passes through `vertex`.
    bool on_spine(std::uint32_t vertex) const { return bypass_[vertex] == none; }

private:
    std::vector<std::uint32_t> immediate_;
    /// The last vertex with an edge that jumps over this one.
    std::vector<std::uint32_t> bypass_;
    /// The dominator tree in preorder.
    std::vector<std::uint32_t> entry_;
    std::vector<std::uint32_t> descendants_;
};

}  // namespace plait::encoder
