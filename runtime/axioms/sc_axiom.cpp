/// With sb for program order, hb for happens-before, mo for coherence, rb from a read to the stores
/// that it misses, and eco for any chain of mo, rb and reads-from (Lahav et al., PLDI 2017):
///
///     scb = sb | sb(other location); hb; sb(other location) | hb(same location) | mo | rb
///     psc = (SC | SC fence; hb?); scb; (SC | hb?; SC fence)  |  SC fence; (hb | hb; eco; hb); SC
///     fence
///
/// The relation has quadratically many pairs. So the search is on pairs of an event and a *phase*,
/// which says how far through that expression a path has come, and each has few successors.
#include "runtime/axioms/sc_axiom.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace plait::runtime::axioms {

namespace {

enum class Phase : std::uint8_t {
    /// At a `seq_cst` event.
    strong,
    /// On the way by hb from a fence, or to one.
    after_fence,
    before_fence,
    /// Within scb: in its last sb, in its hb, or among the stores of mo and rb.
    sequenced,
    synchronised,
    overwritten,
    /// Among the stores of eco.
    observed,
};
constexpr std::size_t phase_count = 7;

class ScOrder {
public:
    ScOrder(Execution execution, const Coherence& coherence, const HappensBefore& order,
            Index first, Index end)
        : execution_(execution),
          coherence_(coherence),
          order_(order),
          first_(first),
          end_(end),
          accesses_(coherence.location_count()),
          readers_(end - first),
          elsewhere_(end - first, nothing) {
        for (Index index = first; index < end; ++index) {
            if (execution[index].is_access()) {
                accesses_[coherence.location(index)].push_back(index);
            }
            if (execution[index].reads && is_inside(coherence.source(index))) {
                readers_[coherence.source(index) - first].push_back(index);
            }
        }
        for (Index index = end; index-- > first;) {
            elsewhere_[index - first] = find_elsewhere(index);
        }
    }

    std::optional<Links> find_cycle() const {
        const std::optional<Vertex> start = find_vertex_on_cycle();
        return start ? std::optional(explain(shortest_cycle(*start))) : std::nullopt;
    }

private:
    using Vertex = std::size_t;

    /// Why an arc is there, beyond that its events are.
    enum class Cause : std::uint8_t {
        skipping,
        sequence,
        synchronisation,
        ordering,
        overwriting,
        reading
    };

    struct Arc {
        Vertex to;
        Cause cause;
        const HappensBefore::Edge* edge = nullptr;
    };
    using Arcs = std::vector<Arc>;

    bool is_inside(Index event) const { return event >= first_ && event < end_; }
    Vertex vertex(Index event, Phase phase) const {
        return (event - first_) * phase_count + static_cast<std::size_t>(phase);
    }
    Index event_of(Vertex vertex) const {
        return first_ + static_cast<Index>(vertex / phase_count);
    }
    static Phase phase_of(Vertex vertex) { return static_cast<Phase>(vertex % phase_count); }

    bool is_strong(Index event) const {
        return execution_[event].order == MemoryOrder::seq_cst &&
               execution_[event].kind != Kind::library;
    }
    bool is_fence(Index event) const { return execution_[event].kind == Kind::fence; }
    /// A compiler may well remove a plain access, so no order rests on one's being there.
    bool is_plain(Index event) const {
        return execution_[event].is_access() && !is_atomic(execution_[event].order);
    }

    /// The thread's next event that is not at the same location.
    Index find_elsewhere(Index event) const {
        Index next = order_.next(event);
        while (next != nothing && is_plain(next)) {
            next = order_.next(next);
        }
        const bool stays = next != nothing && execution_[event].is_access() &&
                           coherence_.location(next) == coherence_.location(event);
        return stays ? elsewhere_[next - first_] : next;
    }

    Index next_store(Index access) const {
        do {
            access = coherence_.next_store(access);
        } while (access != nothing && !is_inside(access));
        return access;
    }

    void add(Arcs& arcs, Index event, Phase phase, Cause cause) const {
        if (event != nothing) {
            arcs.push_back({vertex(event, phase), cause});
        }
    }

    void add_synchronised(Arcs& arcs, Index event, Phase phase) const {
        add(arcs, order_.next(event), phase, Cause::skipping);
        for (const HappensBefore::Edge& edge : order_.edges_from(event)) {
            arcs.push_back({vertex(edge.to, phase), Cause::synchronisation, &edge});
        }
    }

    void add_arrival(Arcs& arcs, Index event, Cause cause) const {
        add(arcs, event, Phase::before_fence, cause);
        if (is_strong(event)) {
            add(arcs, event, Phase::strong, cause);
        }
    }

    void add_readers(Arcs& arcs, Index store) const {
        for (const Index reader : readers_[store - first_]) {
            add(arcs, reader, Phase::before_fence, Cause::reading);
        }
    }

    void leave_strong(Arcs& arcs, Index event) const {
        if (is_fence(event)) {
            add(arcs, event, Phase::after_fence, Cause::sequence);
            return;
        }
        add(arcs, order_.next(event), Phase::sequenced, Cause::skipping);
        add(arcs, elsewhere_[event - first_], Phase::synchronised, Cause::sequence);
        add(arcs, next_store(event), Phase::overwritten, Cause::overwriting);
        for (const Index other : accesses_[coherence_.location(event)]) {
            if (!is_plain(other) && order_.holds(event, other)) {
                add_arrival(arcs, other, Cause::ordering);
            }
        }
    }

    /// Whatever follows an event that a fence happens before also follows the fence. So one arc
    /// can stand for all three kinds of scb that lie within hb.
    void leave_after_fence(Arcs& arcs, Index event) const {
        add_synchronised(arcs, event, Phase::after_fence);
        add_synchronised(arcs, event, Phase::before_fence);
        add(arcs, order_.next(event), Phase::sequenced, Cause::skipping);
        if (execution_[event].is_access()) {
            add(arcs, next_store(event), Phase::overwritten, Cause::overwriting);
            add(arcs, next_store(event), Phase::observed, Cause::overwriting);
            add_readers(arcs, event);
        }
    }

    Arcs arcs_from(Vertex from) const {
        const Index event = event_of(from);
        const Phase phase = phase_of(from);
        Arcs arcs;
        switch (phase) {
            case Phase::strong: leave_strong(arcs, event); break;
            case Phase::after_fence: leave_after_fence(arcs, event); break;
            case Phase::before_fence:
                add_synchronised(arcs, event, phase);
                if (is_fence(event) && is_strong(event)) {
                    add(arcs, event, Phase::strong, Cause::sequence);
                }
                break;
            case Phase::sequenced:
                add_arrival(arcs, event, Cause::sequence);
                add(arcs, order_.next(event), phase, Cause::skipping);
                break;
            case Phase::synchronised:
                add_synchronised(arcs, event, phase);
                if (!is_plain(event)) {
                    add(arcs, elsewhere_[event - first_], Phase::sequenced, Cause::sequence);
                }
                break;
            case Phase::overwritten:
                add_arrival(arcs, event, Cause::sequence);
                add(arcs, next_store(event), phase, Cause::overwriting);
                break;
            case Phase::observed:
                add_readers(arcs, event);
                add(arcs, next_store(event), phase, Cause::overwriting);
                break;
        }
        return arcs;
    }

    std::optional<Vertex> find_vertex_on_cycle() const {
        enum class Mark : std::uint8_t { unseen, open, done };
        std::vector<Mark> marks((end_ - first_) * phase_count);
        std::vector<std::pair<Vertex, Arcs>> stack;
        const auto enter = [&](Vertex next) {
            if (marks[next] == Mark::unseen) {
                marks[next] = Mark::open;
                stack.emplace_back(next, arcs_from(next));
            }
        };
        for (Index event = first_; event < end_; ++event) {
            if (is_strong(event)) {
                enter(vertex(event, Phase::strong));
            }
            while (!stack.empty()) {
                auto& [top, arcs] = stack.back();
                if (arcs.empty()) {
                    marks[top] = Mark::done;
                    stack.pop_back();
                    continue;
                }
                const Vertex next = arcs.back().to;
                arcs.pop_back();
                if (marks[next] == Mark::open) {
                    return next;
                }
                enter(next);
            }
        }
        return std::nullopt;
    }

    /// Each arc with the vertex that it leaves, last first.
    std::vector<std::pair<Vertex, Arc>> shortest_cycle(Vertex start) const {
        std::map<Vertex, std::pair<Vertex, Arc>> ways_in;
        for (std::deque<Vertex> pending{start}; !ways_in.contains(start); pending.pop_front()) {
            for (const Arc& arc : arcs_from(pending.front())) {
                if (ways_in.try_emplace(arc.to, pending.front(), arc).second) {
                    pending.push_back(arc.to);
                }
            }
        }
        std::vector<std::pair<Vertex, Arc>> cycle{ways_in.at(start)};
        while (cycle.back().first != start) {
            const auto& way_in = ways_in.at(cycle.back().first);
            // The stores that lie between two others have no part in the cycle.
            if (way_in.second.cause == Cause::overwriting &&
                cycle.back().second.cause == Cause::overwriting) {
                cycle.back().first = way_in.first;
            } else {
                cycle.push_back(way_in);
            }
        }
        return cycle;
    }

    Links explain(const std::vector<std::pair<Vertex, Arc>>& cycle) const {
        Links links;
        for (const auto& [vertex, arc] : cycle) {
            const Index from = event_of(vertex);
            const Index to = event_of(arc.to);
            if (arc.cause != Cause::skipping || phase_of(vertex) == Phase::strong) {
                links.push_back({Link::Relation::occurs, from, from});
            }
            switch (arc.cause) {
                case Cause::skipping: continue;
                case Cause::sequence: break;
                case Cause::synchronisation: order_.explain(*arc.edge, links); break;
                case Cause::ordering: order_.explain(from, to, links); break;
                case Cause::overwriting: coherence_.explain(from, to, links); break;
                case Cause::reading: links.push_back({Link::Relation::observes, from, to}); break;
            }
            links.push_back({Link::Relation::occurs, to, to});
        }
        return links;
    }

    Execution execution_;
    const Coherence& coherence_;
    const HappensBefore& order_;
    Index first_;
    Index end_;
    /// By location.
    std::vector<std::vector<Index>> accesses_;
    /// By event.
    std::vector<std::vector<Index>> readers_;
    std::vector<Index> elsewhere_;
};

}  // namespace

std::optional<Links> find_sc_cycle(Execution execution, const Coherence& coherence,
                                   const HappensBefore& order, Index first, Index end) {
    return ScOrder(execution, coherence, order, first, end).find_cycle();
}

}  // namespace plait::runtime::axioms
