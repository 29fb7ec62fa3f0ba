#pragma once

#include <span>
#include <vector>

#include "encoder/analysis/cycles.hpp"
#include "encoder/analysis/memory_map.hpp"
#include "encoder/analysis/static_order.hpp"

namespace plait::encoder {

/// Finds the loads whose value no schedule can change. Nodes must be visited in the static order's
/// sequence, so that a store's value is known before the loads that follow it.
class Folder {
public:
    Folder(const EventGraph& graph, const Layout& layout, const StaticOrder& order,
           const Cycles& cycles, const MemoryMap& memory, Terms& terms);

    /// `value` and `condition` are terms of the problem.
    void note_write(CellId cell, NodeId node, TermId value, TermId condition);

    /// What `node` finds in `cell`, as a constant or a term of its own thread; 0 if that is open.
    TermId fold(CellId cell, NodeId node);
    /// Whether another thread's store to the cell may come before or after `node`.
    bool is_contended(CellId cell, NodeId node) const;

private:
    struct Written {
        TermId value = 0;
        bool certain = false;
    };

    /// One thread's stores to a cell: those before a node, those that nothing orders with it, and
    /// the node's own thread's later ones that may yet run before it.
    struct Relevant {
        std::span<const CellStore> earlier;
        std::span<const CellStore> concurrent;
        std::span<const CellStore> lapping;
    };

    template <class Visit>
    bool all_threads(CellId cell, NodeId node, Visit visit) const;
    Written written(CellId cell, const CellStore& store);
    bool surely_precedes(const CellStore& store, NodeId node) const;
    bool pays_to_forward(CellId cell, NodeId store, NodeId load) const;
    bool may_come_round(CellId cell, const CellStore& store, NodeId node, Position first) const;
    TermId fold_sources(CellId cell, NodeId node);
    TermId fold_in_stretch(CellId cell, NodeId node);
    TermId fold_additions(CellId cell, NodeId node);

    const EventGraph& graph_;
    const Layout& layout_;
    const StaticOrder& order_;
    const Cycles& cycles_;
    const MemoryMap& memory_;
    Terms& terms_;
    /// Parallel to each cell's stores.
    std::vector<std::vector<Written>> written_;
};

}  // namespace plait::encoder
