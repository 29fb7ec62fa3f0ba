#pragma once

#include <span>
#include <vector>

#include "encoder/analysis/static_order.hpp"

namespace plait::encoder {

/// One access to some cell.
struct CellUse {
    ThreadId thread = 0;
    /// Any number that tells the caller which access this is.
    std::uint32_t tag = 0;
    NodeId node = 0;
    bool writes = false;
    bool plain = true;
    std::span<const CellId> mutexes;
};

/// For each use of a cell, whether it conflicts with a use that neither the static order nor a
/// common mutex keeps apart from it, where one of the two writes and one is plain. The uses must be
/// sorted by thread and then in the thread's order.
std::vector<bool> find_conflicting(const StaticOrder& order, std::span<const CellUse> uses);

}  // namespace plait::encoder
