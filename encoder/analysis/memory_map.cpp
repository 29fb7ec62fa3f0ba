#include "encoder/analysis/memory_map.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace plait::encoder {

using runtime::Location;
using runtime::low_bits;
using runtime::PageAccess;

bool may_write(const EventGraph& graph, const Node& node) {
    return node.operation.value != 0 && !graph.terms().is_constant(node.operation.condition, 0);
}

MemoryMap::MemoryMap(const EventGraph& graph, const Layout& layout, const Targets& targets,
                     const Stretches& stretches)
    : graph_(graph),
      layout_(layout),
      targets_(targets),
      plain_stretches_(stretches),
      ending_with_(layout.thread_count()) {
    split_locations();
    add_lifetimes();
    add_permissions();
    first_selection_ = static_cast<CellId>(cells_.size());
    for (ThreadId thread = 0; thread < layout.thread_count(); ++thread) {
        add({CellKind::ghost, 1});
        for (const NodeId id : layout.nodes(thread)) {
            add_reads(id);
            add_stores(id);
        }
    }
}

CellId MemoryMap::add(MappedCell cell) {
    cells_.push_back(std::move(cell));
    return static_cast<CellId>(cells_.size() - 1);
}

void MemoryMap::split_locations() {
    std::vector<Address> bounds;
    for (const auto& [location, writes] : graph_.locations()) {
        if (!location.hidden) {
            bounds.insert(bounds.end(), {location.address, location.address + location.size});
        }
    }
    for (const NodeId id : graph_.page_changes()) {
        bounds.push_back(graph_[id].pages_end());
    }
    for (const auto& [address, access] : graph_.initial_access()) {
        bounds.push_back(address);
    }
    std::ranges::sort(bounds);
    Address covered = 0;
    for (const auto& [location, writes] : graph_.locations()) {
        if (location.hidden) {
            hidden_[location.address] = add({CellKind::hidden, 8 * location.size, location.address,
                                             graph_.initial_content(location).first});
            continue;
        }
        for (covered = std::max(covered, location.address);
             covered < location.address + location.size;) {
            const Address start = covered;
            covered = *std::ranges::upper_bound(bounds, start);
            const auto size = static_cast<unsigned>(covered - start);
            add({CellKind::data, 8 * size, start,
                 graph_.initial_content({false, start, size}).first, &graph_.object_at(start)});
            data_addresses_.push_back(start);
        }
    }
    std::vector<bool> gets_undefined(data_addresses_.size());
    for (NodeId id = 1; id < graph_.node_limit(); ++id) {
        const auto& operation = graph_[id].operation;
        if (operation.undefined != 0 && !graph_.terms().is_constant(operation.undefined, 0)) {
            for (const Address address : targets_.of(id)) {
                for (const Piece& piece : pieces({false, address, operation.size})) {
                    gets_undefined[piece.cell] = true;
                }
            }
        }
    }
    for (CellId cell = 0; cell < data_addresses_.size(); ++cell) {
        MappedCell shadow = cells_[cell];
        shadow.kind = CellKind::undefined;
        shadow.initial = graph_.initial_content({false, shadow.address, shadow.width / 8}).second;
        if (shadow.initial != 0 || gets_undefined[cell]) {
            const CellId added = add(std::move(shadow));
            cells_[cell].undefined = added;
        }
    }
}

void MemoryMap::add_lifetimes() {
    const auto mortal = [this](const runtime::GraphObject& object) {
        const auto [entry, fresh] = alive_.try_emplace(object.address, none);
        if (fresh) {
            entry->second = add({CellKind::alive, 1, object.address, 1, &object});
        }
        return entry->second;
    };
    std::set<CellId> lent;
    for (NodeId id = 1; id < graph_.node_limit(); ++id) {
        const auto& operation = graph_[id].operation;
        if (operation.kind != EventKind::free && (operation.size == 0 || operation.hidden)) {
            continue;
        }
        for (const Address address : targets_.of(id)) {
            const runtime::GraphObject& object = graph_.object_at(address);
            const bool ends_with_owner = object.kind == runtime::ObjectKind::local ||
                                         object.kind == runtime::ObjectKind::thread_storage;
            const bool is_foreign = object.owner != graph_[id].thread;
            // Another thread's access to a block may race with the allocation.
            if (operation.kind == EventKind::free ||
                (is_foreign && object.kind == runtime::ObjectKind::heap && object.birth != 0)) {
                mortal(object);
            } else if (ends_with_owner && is_foreign && layout_.end_of(object.owner) != 0 &&
                       lent.insert(mortal(object)).second) {
                ending_with_[object.owner].push_back(mortal(object));
            }
        }
    }
    for (CellId cell = 0; cell < data_addresses_.size(); ++cell) {
        cells_[cell].alive = alive_cell(cells_[cell].object->address);
    }
}

void MemoryMap::add_permissions() {
    const std::map<Address, PageAccess>& initial = graph_.initial_access();
    std::set<Address> edges;
    for (const NodeId id : graph_.page_changes()) {
        edges.insert({graph_[id].addresses[0], graph_[id].pages_end()});
    }
    for (const auto& [address, access] : initial) {
        edges.insert(address);
    }
    for (const Address edge : edges) {
        const auto next = initial.upper_bound(edge);
        const PageAccess access =
            next == initial.begin() ? PageAccess::writable : std::prev(next)->second;
        stretches_[edge] = static_cast<CellId>(cells_.size());
        for (const auto level :
             {PageAccess::reserved, PageAccess::readable, PageAccess::writable}) {
            add({CellKind::alive, 1, edge, Bits{access >= level}, &graph_.object_at(edge)});
        }
    }
    for (CellId cell = 0; cell < data_addresses_.size(); ++cell) {
        cells_[cell].pages = pages_at(*cells_[cell].object, cells_[cell].address);
    }
}

CellId MemoryMap::pages_at(const runtime::GraphObject& object, Address address) const {
    const auto next = stretches_.upper_bound(address);
    return next != stretches_.begin() && std::prev(next)->first >= object.address
               ? std::prev(next)->second
               : none;
}

ChangedPages MemoryMap::changed_by(const Node& change) const {
    const auto cell_at = [this](Address address) {
        return static_cast<CellId>(std::ranges::lower_bound(data_addresses_, address) -
                                   data_addresses_.begin());
    };
    const runtime::PageChange how = change.operation.page_change;
    const CellId first = cell_at(change.addresses[0]);
    ChangedPages changed{first, cell_at(change.pages_end()) - first};
    for (CellId cell = first; clears(how) && cell < first + changed.cell_count; ++cell) {
        changed.writes.emplace_back(cell, 0);
        if (cells_[cell].undefined != none) {
            changed.writes.emplace_back(cells_[cell].undefined, 0);
        }
    }
    for (auto stretch = stretches_.find(change.addresses[0]); stretch->first != change.pages_end();
         ++stretch) {
        changed.stretches.push_back(stretch->second);
        for (const auto level :
             {PageAccess::reserved, PageAccess::readable, PageAccess::writable}) {
            if (sets_access(how)) {
                changed.writes.emplace_back(permission(stretch->second, level),
                                            access_after(how) >= level);
            }
        }
    }
    return changed;
}

void MemoryMap::add_store(CellId cell, NodeId id, CellStore store) {
    store.node = id;
    store.thread = graph_[id].thread;
    store.position = layout_.position(id);
    store.only_target = targets_.of(id).size() <= 1;
    // Targets that overlap can bring one node here twice, with different bits.
    auto& stores = cells_[cell].stores;
    if (!stores.empty() && stores.back().node == id) {
        stores.back().constant.reset();
    } else {
        stores.push_back(store);
    }
}

void MemoryMap::add_reads(NodeId id) {
    const auto& operation = graph_[id].operation;
    if (operation.size == 0 || operation.kind == EventKind::store) {
        return;
    }
    for (const Address address : targets_.of(id)) {
        for (const Piece& piece : pieces({operation.hidden, address, operation.size})) {
            ThreadId& reader = cells_[piece.cell].reader;
            reader = reader == none || reader == graph_[id].thread ? graph_[id].thread : several;
        }
    }
}

/// Whether `base` is what the cell holds just before the store.
bool MemoryMap::adds_to(CellId cell, NodeId store, TermId base) const {
    const runtime::Term& term = graph_.terms()[base];
    const TermId condition = graph_[store].operation.condition;
    if (term.op != Operator::variable || (condition != 0 && condition != Terms::yes)) {
        return false;
    }
    const NodeId load = term.operands[0];
    const std::vector<CellStore>& stores = cells_[cell].stores;
    return load == store || (plain_stretches_.join(load, store) && term.operands[1] == 0 &&
                             std::ranges::equal(targets_.of(load), targets_.of(store)) &&
                             graph_[load].operation.size == graph_[store].operation.size &&
                             (stores.empty() || stores.back().thread != graph_[store].thread ||
                              stores.back().position < layout_.position(load)));
}

void MemoryMap::add_stores(NodeId id) {
    const Node& node = graph_[id];
    const auto& operation = node.operation;
    const Terms& terms = graph_.terms();
    if (operation.kind == EventKind::end) {
        for (const CellId cell : ending_with_[node.thread]) {
            add_store(cell, id, {.constant = 0});
        }
    } else if (operation.kind == EventKind::free) {
        for (const Address address : targets_.of(id)) {
            add_store(alive_.at(address), id, {.constant = 0});
        }
    } else if (operation.kind == EventKind::pages) {
        for (const auto& [cell, value] : changed_by(node).writes) {
            add_store(cell, id, {.constant = value});
        }
    } else if (const CellId alive = allocated_by(id); alive != none) {
        add_store(alive, id, {.constant = 1});
    }
    if (!may_write(graph_, node)) {
        return;
    }
    const auto [base, offset] = terms.split_offset(operation.value);

    for (const Address address : targets_.of(id)) {
        const auto parts = pieces({operation.hidden, address, operation.size});
        for (const auto& [cell, first_bit] : parts) {
            const auto part_of = [&](TermId term) -> std::optional<Bits> {
                if (term != 0 && !terms.is_constant(term)) {
                    return std::nullopt;
                }
                return terms[term].constant >> first_bit & low_bits(cells_[cell].width);
            };
            add_store(
                cell, id,
                {.constant = part_of(operation.value),
                 .addend = parts.size() == 1 && adds_to(cell, id, base) ? std::optional(offset)
                                                                        : std::nullopt});
            if (cells_[cell].undefined != none) {
                add_store(cells_[cell].undefined, id, {.constant = part_of(operation.undefined)});
            }
        }
    }
}

Few<Piece, 2> MemoryMap::pieces(const Location& location) const {
    if (location.hidden) {
        return {{hidden_.at(location.address), 0}};
    }
    Few<Piece, 2> result;
    auto cell = static_cast<CellId>(std::ranges::lower_bound(data_addresses_, location.address) -
                                    data_addresses_.begin());
    for (unsigned bit = 0; bit < 8 * location.size; bit += cells_[cell++].width) {
        result.push_back({cell, bit});
    }
    return result;
}

CellId MemoryMap::alive_cell(Address object) const {
    const auto found = alive_.find(object);
    return found != alive_.end() ? found->second : none;
}

CellId MemoryMap::allocated_by(NodeId id) const {
    const auto& operation = graph_[id].operation;
    return operation.kind == EventKind::allocate
               ? alive_cell(static_cast<Address>(graph_.terms()[operation.subject].constant))
               : none;
}

CellId MemoryMap::mutex_cell(Address key) {
    const auto [entry, fresh] = mutexes_.try_emplace(key, none);
    if (fresh) {
        entry->second = add({CellKind::mutex, 1, key, 0});
    }
    return entry->second;
}

}  // namespace plait::encoder
