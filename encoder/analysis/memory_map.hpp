#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "encoder/analysis/address_sharing.hpp"
#include "encoder/analysis/layout.hpp"
#include "encoder/analysis/stretches.hpp"

namespace plait::encoder {

enum class CellKind : std::uint8_t {
    /// Bytes of the program's memory that every access takes whole or not at all.
    data,
    /// Which bits of a data cell are undefined.
    undefined,
    /// 1 until an object is freed or its scope ends; or while some pages allow a kind of access.
    alive,
    hidden,
    /// 1 while a mutex is locked.
    mutex,
    /// Bookkeeping that is no part of the program.
    ghost,
};

/// A node that may write to a cell.
struct CellStore {
    NodeId node = 0;
    ThreadId thread = 0;
    Position position = 0;
    /// The node has no other target.
    bool only_target = false;
    /// What it writes, if the graph shows a constant; or what it adds, if it always adds one.
    std::optional<Bits> constant = {};
    std::optional<Bits> addend = {};
};

struct MappedCell {
    CellKind kind = CellKind::data;
    unsigned width = 0;
    Address address = 0;
    Bits initial = 0;
    /// The object of a data, undefined or alive cell.
    const runtime::GraphObject* object = nullptr;
    /// Of a data cell, where they can matter.
    CellId undefined = none;
    CellId alive = none;
    /// The first of the cells that say what its page allows; see `permission`.
    CellId pages = none;
    /// The thread that reads it; `none`, or `several`.
    ThreadId reader = none;
    /// By thread and position.
    std::vector<CellStore> stores = {};
};

/// Pages that no change divides have three cells in a row, one for each PageAccess above
/// `unmapped`. This one is 1 while they allow `access`.
constexpr CellId permission(CellId pages, runtime::PageAccess access) {
    return pages + static_cast<CellId>(access) - 1;
}

/// What one change of pages acts on.
struct ChangedPages {
    /// The data cells.
    CellId first_cell;
    std::uint32_t cell_count;
    /// The first permission of each stretch of pages.
    std::vector<CellId> stretches = {};
    /// What the change writes. Each value is 0 or 1.
    std::vector<std::pair<CellId, Bits>> writes = {};
};

/// A cell, and where its bits lie in an access's value.
struct Piece {
    CellId cell;
    unsigned first_bit;
};

/// Splits memory into the cells that the observed accesses induce, and lists the stores to each.
class MemoryMap {
public:
    MemoryMap(const EventGraph& graph, const Layout& layout, const Targets& targets,
              const Stretches& stretches);

    const Stretches& stretches() const { return plain_stretches_; }
    std::size_t size() const { return cells_.size(); }
    const MappedCell& operator[](CellId cell) const { return cells_[cell]; }

    Few<Piece, 2> pieces(const runtime::Location& location) const;
    ChangedPages changed_by(const Node& change) const;
    /// As `MappedCell::pages`, for any address in the object.
    CellId pages_at(const runtime::GraphObject& object, Address address) const;
    /// `none` if no access can outlive the object or race with its allocation.
    CellId alive_cell(Address object) const;
    /// The alive cell of the heap block that a node allocates, or `none`.
    CellId allocated_by(NodeId id) const;
    /// The alive cells of the locals and thread-locals that end with a thread.
    const std::vector<CellId>& ending_with(ThreadId thread) const { return ending_with_[thread]; }
    CellId mutex_cell(Address key);
    /// A ghost that is set when race detection selects one of the thread's accesses.
    CellId selection_cell(ThreadId thread) const { return first_selection_ + thread; }

private:
    CellId add(MappedCell cell);
    void split_locations();
    void add_lifetimes();
    void add_permissions();
    void add_reads(NodeId id);
    bool adds_to(CellId cell, NodeId store, TermId base) const;
    void add_stores(NodeId id);
    void add_store(CellId cell, NodeId id, CellStore store);

    const EventGraph& graph_;
    const Layout& layout_;
    const Targets& targets_;
    const Stretches& plain_stretches_;
    std::vector<MappedCell> cells_;
    /// The data cells come first, by address.
    std::vector<Address> data_addresses_;
    std::unordered_map<Address, CellId> hidden_;
    std::unordered_map<Address, CellId> alive_;
    /// By the start of each stretch of pages.
    std::map<Address, CellId> stretches_;
    std::unordered_map<Address, CellId> mutexes_;
    std::vector<std::vector<CellId>> ending_with_;
    CellId first_selection_ = 0;
};

/// Whether an event of the graph can write to the location that it accesses.
bool may_write(const EventGraph& graph, const Node& node);

}  // namespace plait::encoder
