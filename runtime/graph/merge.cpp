#include <algorithm>
#include <tuple>

#include "runtime/graph/event_graph.hpp"
#include "runtime/lookup_tables.hpp"

namespace plait::runtime {

/// Adds one trace to the graph, and checks it against what is there.
class EventGraph::Merger {
public:
    Merger(EventGraph& graph, const Trace& trace)
        : graph_(graph), trace_(trace), terms_(1), nodes_(trace.events.size()) {}

    Growth run() {
        // The table comes from the set-up, so all runs have the same.
        if (graph_.node_limit() == 1 && !trace_.table.empty()) {
            add_table(trace_.table);
        }
        add_contexts();
        add_memory();
        for (std::size_t index = 0; index < trace_.events.size(); ++index) {
            add_event(index);
        }
        return growth_;
    }

private:
    /// The edge that a thread is on. There is none at its start, nor after a stutter, which takes
    /// it back to a node that it has entered before.
    struct Position {
        NodeId node = 0;
        std::uint64_t direction = 0;
        /// It is a back edge, whose arguments come with the header.
        bool leads_back = false;
    };

    void add_contexts() {
        contexts_.assign(1, 0);
        auto& known = graph_.contexts_;
        for (const ContextRecord& record : trace_.contexts.subspan(1)) {
            const ContextId parent = contexts_[record.parent];
            const PointKey key =
                context_key(known[parent].key, record.site, record.kind, record.index);
            contexts_.push_back(graph_.context_table_.intern(
                key,
                [&](ContextId id) {
                    return known[id].parent == parent && known[id].site == record.site &&
                           known[id].kind == record.kind && known[id].index == record.index;
                },
                [&] {
                    known.push_back({parent, record.site, record.kind, record.index, key});
                    return static_cast<ContextId>(known.size() - 1);
                }));
        }
    }

    void add_memory() {
        for (const ByteRange& range : trace_.tolerated) {
            growth_.structure += graph_.tolerated_.insert(range).second;
        }
        for (const ObjectRecord& object : trace_.objects) {
            graph_.objects_.try_emplace(
                object.address, GraphObject{object.address, object.size, object.kind, object.owner,
                                            contexts_[object.birth]});
        }
        for (const InitialRecord& initial : trace_.initials) {
            if (initial.hidden) {
                graph_.initial_hidden_.try_emplace(initial.address, initial.value);
                continue;
            }
            if (initial.bytes == 0) {
                graph_.initial_access_.try_emplace(initial.address,
                                                   static_cast<PageAccess>(initial.value));
            }
            for (unsigned byte = 0; initial.bytes >> byte != 0; ++byte) {
                if ((initial.bytes >> byte & 1) != 0) {
                    const Address address = initial.address + byte;
                    InitialWord& word = graph_.initial_words_[address / 8];
                    const auto placed = [&](Bits bits) {
                        return static_cast<std::uint64_t>(bits >> 8 * byte & 0xff)
                               << address % 8 * 8;
                    };
                    word.value |= placed(initial.value);
                    word.undefined |= placed(initial.undefined);
                }
            }
        }
    }

    /// A term mentions only events that were recorded before it, so terms convert in order.
    TermId term(TraceTerm wanted) {
        Terms& terms = graph_.terms_;
        while (terms_.size() <= wanted) {
            const TermRecord& record = trace_.terms[terms_.size()];
            const auto& [first, second, third] = record.operands;
            if (record.op == Operator::constant) {
                terms_.push_back(terms.constant(record.width, record.constant));
            } else if (record.op == Operator::variable) {
                terms_.push_back(terms.variable(record.width, nodes_[first], second));
            } else {
                terms_.push_back(terms.make(record.op, record.width,
                                            {terms_[first], terms_[second], terms_[third]}));
            }
        }
        return terms_[wanted];
    }

    Operation<TermId> operation_of(const EventRecord& event) {
        Operation<TermId> operation = event.operation;
        for (TermId* operand : {&operation.subject, &operation.value, &operation.undefined,
                                &operation.condition, &operation.enabled, &operation.required}) {
            *operand = term(*operand);
        }
        return operation;
    }

    std::span<const OperandRecord> operand_records(const EventRecord& event) const {
        return trace_.operands.subspan(event.first_operand, event.operand_count);
    }

    std::vector<TermId> operands_of(const EventRecord& event) {
        std::vector<TermId> operands;
        for (const OperandRecord& operand : operand_records(event)) {
            operands.push_back(term(operand.term));
        }
        return operands;
    }

    void require(bool holds, const EventRecord& event, const char* what) const {
        if (!holds) {
            throw Contradiction{what, contexts_[event.context], event.site};
        }
    }

    Edge* edge_at(Position position) {
        if (position.node == 0) {
            return nullptr;
        }
        auto& edges = graph_.nodes_[position.node].edges;
        const auto found = std::ranges::find(edges, position.direction, &Edge::direction);
        return found != edges.end() ? &*found : &edges.emplace_back(Edge{position.direction});
    }

    NodeId find_node(const EventRecord& event) {
        auto& nodes = graph_.nodes_;
        const ContextId context = contexts_[event.context];
        return graph_.node_table_.intern(
            point_key(context, event.site, event.ordinal),
            [&](NodeId id) {
                return nodes[id].context == context && nodes[id].site == event.site &&
                       nodes[id].ordinal == event.ordinal;
            },
            [&] {
                Node& node = nodes.emplace_back();
                node.thread = event.thread;
                node.context = context;
                node.site = event.site;
                node.ordinal = event.ordinal;
                return static_cast<NodeId>(nodes.size() - 1);
            });
    }

    void add_event(std::size_t index) {
        const EventRecord& event = trace_.events[index];
        const EventKind kind = event.operation.kind;
        if (kind == EventKind::commit) {
            return;
        }
        positions_.resize(std::max<std::size_t>(positions_.size(), event.thread + 1));
        Position& position = positions_[event.thread];
        if (kind == EventKind::cut) {
            if (event.operation.cut_reason != CutReason::laps) {
                add_cut(edge_at(position), event);
            }
            return;
        }
        const std::size_t known = graph_.nodes_.size();
        const NodeId id = nodes_[index] = find_node(event);
        Node& node = graph_.nodes_[id];
        if (id == known) {
            node.operation = operation_of(event);
            if (kind == EventKind::apply) {
                node.arguments = operands_of(event);
            } else if (kind == EventKind::pages) {
                graph_.page_changes_.push_back(id);
            }
            ++growth_.structure;
        }
        require(node.operation.ignoring == event.operation.ignoring, event, uneven_ignoring);
        require(node.operation == operation_of(event) &&
                    (kind != EventKind::apply || node.arguments == operands_of(event)),
                event, "an operation differs from one run to another");
        if (position.leads_back) {
            add_back_edge(position.node, event);
        } else {
            add_edge(edge_at(position), id, event);
        }
        add_observations(node, event);

        const bool branches =
            kind == EventKind::branch || kind == EventKind::split || kind == EventKind::latch;
        const bool repeats = kind == EventKind::latch && event.read == 0;
        const bool stuttered = repeats && !event.operation.cyclic;
        if (stuttered && node.edge(0) == nullptr) {
            node.edges.emplace_back();
            growth_.structure += graph_.stuttering_sites_.insert(event.site).second;
        }
        // A latch's subject is whether the locals changed.
        if (kind == EventKind::latch && !repeats && !event.operation.cyclic && event.address == 0) {
            note_kept_locals(id);
        }
        position = {stuttered ? 0 : id, branches ? static_cast<std::uint64_t>(event.read) : 0,
                    repeats && !stuttered};
        const std::size_t named = kind == EventKind::join ? event.address : event.thread;
        graph_.starts_.resize(std::max(graph_.starts_.size(), named + 1));
        if (kind == EventKind::start) {
            graph_.starts_[event.thread] = id;
        }
    }

    void add_cut(Edge* edge, const EventRecord& event) {
        if (edge != nullptr && edge->target == 0) {
            const ContextId context = contexts_[event.context];
            growth_.structure += !edge->cut || edge->cut->context != context;
            edge->cut = {event.operation.cut_reason, context, event.site, event.operation.cyclic};
        }
    }

    void note_kept_locals(NodeId latch) {
        const Context& iteration = graph_.contexts_[graph_.nodes_[latch].context];
        kept_locals_.emplace(iteration.parent, iteration.site, iteration.index);
        if (kept_locals_.contains({iteration.parent, iteration.site, iteration.index - 1})) {
            graph_.lingering_latches_.insert(latch);
        }
    }

    void add_back_edge(NodeId latch, const EventRecord& header) {
        Node& node = graph_.nodes_[latch];
        if (node.edge(0) == nullptr) {
            node.edges.push_back({.arguments = operands_of(header)});
            graph_.back_edges_.push_back(latch);
            ++growth_.structure;
        }
        require(node.edge(0)->arguments == operands_of(header), header,
                "a local's value differs from one lap to another");
    }

    void add_edge(Edge* edge, NodeId target, const EventRecord& event) {
        if (edge == nullptr) {
            return;
        }
        const bool merges =
            event.operation.kind == EventKind::merge || event.operation.kind == EventKind::header;
        if (edge->target == 0) {
            *edge = {edge->direction, target, merges ? operands_of(event) : std::vector<TermId>{}};
            ++growth_.structure;
        }
        require(edge->target == target, event, "the control flow differs from one run to another");
        require(!merges || edge->arguments == operands_of(event), event,
                "a local's value differs from one run to another");
    }

    void add_observations(Node& node, const EventRecord& event) {
        const Operation<TermId>& operation = node.operation;
        if (operation.kind == EventKind::apply) {
            std::vector<Bits> arguments;
            for (const OperandRecord& operand : operand_records(event)) {
                arguments.push_back(operand.bits);
            }
            const auto [row, fresh] =
                graph_.functions_[operation.function].try_emplace(std::move(arguments), event.read);
            require(row->second == event.read, event,
                    "a pure function gives two results for the same arguments");
            growth_.structure += fresh;
        }
        if (!has_address(operation.kind)) {
            return;
        }
        const auto found = std::ranges::lower_bound(node.addresses, event.address);
        const bool fresh = found == node.addresses.end() || *found != event.address;
        if (fresh) {
            node.addresses.insert(found, event.address);
            ++growth_.structure;
        }
        if (operation.size != 0 && (fresh || event.wrote)) {
            Writes& writes = graph_.locations_[{operation.hidden, event.address, operation.size}];
            if (event.wrote) {
                growth_.values += writes.values.insert(event.written).second;
                growth_.values += writes.undefined.insert(event.written_undefined).second;
            }
        }
    }

    EventGraph& graph_;
    const Trace& trace_;
    /// What the trace's indices are in the graph.
    std::vector<ContextId> contexts_;
    std::vector<TermId> terms_;
    std::vector<NodeId> nodes_;
    std::vector<Position> positions_;
    /// The iterations that went on with the locals that they began with: parent, site and index.
    std::set<std::tuple<ContextId, SiteId, std::uint64_t>> kept_locals_;
    Growth growth_;
};

Growth EventGraph::merge(const Trace& trace) {
    return Merger(*this, trace).run();
}

}  // namespace plait::runtime
