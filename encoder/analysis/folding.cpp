#include "encoder/analysis/folding.hpp"

#include <algorithm>
#include <tuple>

namespace plait::encoder {

Folder::Folder(const EventGraph& graph, const Layout& layout, const StaticOrder& order,
               const Cycles& cycles, const MemoryMap& memory, Terms& terms)
    : graph_(graph),
      layout_(layout),
      order_(order),
      cycles_(cycles),
      memory_(memory),
      terms_(terms),
      written_(memory.size()) {}

void Folder::note_write(CellId cell, NodeId node, TermId value, TermId condition) {
    const std::vector<CellStore>& stores = memory_[cell].stores;
    const auto store = std::ranges::lower_bound(
        stores, std::pair(graph_[node].thread, layout_.position(node)), {},
        [](const CellStore& each) { return std::pair(each.thread, each.position); });
    written_[cell].resize(stores.size());
    // With several targets, the value may mention what only one of them has read.
    if (store->only_target) {
        written_[cell][static_cast<std::size_t>(store - stores.begin())] = {
            value, condition == Terms::yes};
    }
}

Folder::Written Folder::written(CellId cell, const CellStore& store) {
    const auto index = static_cast<std::size_t>(&store - memory_[cell].stores.data());
    Written result = index < written_[cell].size() ? written_[cell][index] : Written{};
    if (result.value == 0 && store.constant) {
        result.value = terms_.constant(memory_[cell].width, *store.constant);
    }
    return result;
}

template <class Visit>
bool Folder::all_threads(CellId cell, NodeId node, Visit visit) const {
    for (std::span<const CellStore> rest = memory_[cell].stores; !rest.empty();) {
        const ThreadId thread = rest[0].thread;
        const auto split = [](std::span<const CellStore>& stores, auto belongs) {
            const std::span front(stores.begin(), std::ranges::partition_point(stores, belongs));
            stores = stores.subspan(front.size());
            return front;
        };
        auto own = split(rest, [thread](const CellStore& store) { return store.thread == thread; });
        Relevant relevant;
        relevant.earlier =
            split(own, [&](const CellStore& store) { return order_.precedes(store.node, node); });
        relevant.concurrent =
            split(own, [&](const CellStore& store) { return order_.concurrent(store.node, node); });
        if (thread == graph_[node].thread) {
            relevant.lapping = split(own, [&](const CellStore& store) {
                return store.position < cycles_.horizon(node);
            });
        }
        if (!visit(relevant)) {
            return false;
        }
    }
    return true;
}

bool Folder::is_contended(CellId cell, NodeId node) const {
    return !all_threads(cell, node,
                        [](const Relevant& relevant) { return relevant.concurrent.empty(); });
}

/// For a store that statically precedes `node`: whether it has been executed whenever `node` is.
bool Folder::surely_precedes(const CellStore& store, NodeId node) const {
    const Dominators& dominators = layout_.dominators(store.thread);
    return store.thread == graph_[node].thread
               ? dominators.dominates(store.position, layout_.position(node))
               : dominators.on_spine(store.position);
}

/// A value that other threads read must stay in memory anyway. Carrying it from one iteration to
/// the next as well would put it twice in each state of the search.
bool Folder::pays_to_forward(CellId cell, NodeId store, NodeId load) const {
    ContextId iteration = graph_[store].context;
    while (iteration != 0 && graph_.context(iteration).kind != runtime::ContextKind::iteration) {
        iteration = graph_.context(iteration).parent;
    }
    return memory_[cell].reader != several || iteration == 0 ||
           graph_.is_within(graph_[load].context, iteration);
}

bool Folder::may_come_round(CellId cell, const CellStore& store, NodeId node,
                            Position first) const {
    const runtime::GraphObject* object = memory_[cell].object;
    return store.thread == graph_[node].thread &&
           cycles_.may_lead(store.node, node, first, object != nullptr ? object->birth : 0);
}

TermId Folder::fold_sources(CellId cell, NodeId node) {
    // A longer run of uncertain stores seldom agrees on a value.
    constexpr std::size_t patience = 64;
    const ThreadId reader = graph_[node].thread;
    TermId value = 0;
    const auto agrees = [&](const CellStore& store) {
        const TermId stored = written(cell, store).value;
        const bool usable = terms_.is_constant(stored) || (stored != 0 && store.thread == reader &&
                                                           pays_to_forward(cell, store.node, node));
        return usable && (value == 0 || value == stored) && (value = stored) != 0;
    };
    Few<const CellStore*, 4> earlier;
    const CellStore* latest_sure = nullptr;
    const bool possible = all_threads(cell, node, [&](const Relevant& relevant) {
        std::size_t tried = 0;
        // Where a path begins that passes no store which is sure to be made.
        Position first = 0;
        Few<const CellStore*, 4> elsewhere;
        for (auto store = relevant.earlier.rbegin(); store != relevant.earlier.rend(); ++store) {
            if (++tried > patience) {
                return false;
            }
            if (store->thread == reader &&
                !layout_.may_reach(reader, store->position, layout_.position(node))) {
                elsewhere.push_back(&*store);
                continue;
            }
            earlier.push_back(&*store);
            if (written(cell, *store).certain && surely_precedes(*store, node)) {
                if (latest_sure == nullptr || order_.precedes(latest_sure->node, store->node)) {
                    latest_sure = &*store;
                }
                first = store->position + 1;
                break;
            }
        }
        const auto is_harmless = [&](const CellStore& store) {
            return !may_come_round(cell, store, node, first) || agrees(store);
        };
        return std::ranges::all_of(relevant.concurrent, agrees) &&
               std::ranges::all_of(relevant.lapping, is_harmless) &&
               std::ranges::all_of(elsewhere,
                                   [&](const auto* store) { return is_harmless(*store); });
    });
    const auto overwritten_or_agrees = [&](const CellStore* store) {
        return (latest_sure != nullptr && order_.precedes(store->node, latest_sure->node)) ||
               agrees(*store);
    };
    if (!possible || !std::ranges::all_of(earlier, overwritten_or_agrees)) {
        return 0;
    }
    if (latest_sure != nullptr) {
        return value;
    }
    const TermId initial = terms_.constant(memory_[cell].width, memory_[cell].initial);
    return value == 0 || value == initial ? initial : 0;
}

/// Additions commute, so once all are past their order does not matter. A SAT solver would have to
/// count through the orders to see that.
TermId Folder::fold_additions(CellId cell, NodeId node) {
    Bits sum = memory_[cell].initial;
    const bool known = all_threads(cell, node, [&](const Relevant& relevant) {
        return relevant.concurrent.empty() && relevant.lapping.empty() &&
               std::ranges::all_of(relevant.earlier, [&](const CellStore& store) {
                   sum += store.addend.value_or(0);
                   return store.addend && store.only_target && !cycles_.contain(store.node) &&
                          surely_precedes(store, node);
               });
    });
    return known ? terms_.constant(memory_[cell].width, sum) : 0;
}

/// What the thread has just stored, if only a race could have changed that.
TermId Folder::fold_in_stretch(CellId cell, NodeId node) {
    const std::vector<CellStore>& stores = memory_[cell].stores;
    const auto next = std::ranges::lower_bound(
        stores, std::pair(graph_[node].thread, layout_.position(node)), {},
        [](const CellStore& each) { return std::pair(each.thread, each.position); });
    if (next == stores.begin() || memory_[cell].kind != CellKind::data) {
        return 0;
    }
    const CellStore& store = next[-1];
    const Written stored = written(cell, store);
    return stored.certain && memory_.stretches().join(store.node, node) &&
                   surely_precedes(store, node)
               ? stored.value
               : 0;
}

TermId Folder::fold(CellId cell, NodeId node) {
    TermId value = fold_sources(cell, node);
    value = value != 0 ? value : fold_in_stretch(cell, node);
    return value != 0 ? value : fold_additions(cell, node);
}

}  // namespace plait::encoder
