#include "runtime/axioms/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace plait::runtime::axioms {

HappensBefore::HappensBefore(Execution execution, const Coherence& coherence, Index first,
                             Index end)
    : execution_(execution), coherence_(coherence), first_(first), vertices_(end - first) {
    std::map<ThreadId, Line> lines;
    for (Index index = first; index < end; ++index) {
        const Line fresh{static_cast<std::uint32_t>(lines.size())};
        add(index, lines.try_emplace(execution[index].thread, fresh).first->second);
    }
}

void HappensBefore::add(Index index, Line& line) {
    Vertex& vertex = at(index);
    vertex.line = line.number;
    vertex.previous = std::exchange(line.latest, index);
    if (vertex.previous != nothing) {
        at(vertex.previous).next = index;
        vertex.clock = at(vertex.previous).clock;
    }
    vertex.clock.resize(std::max<std::size_t>(vertex.clock.size(), line.number + 1));
    vertex.clock[line.number] = index + 1;

    const Event& event = execution_[index];
    if (event.is_access()) {
        add_access(index, line);
    } else if (event.kind == Kind::gives) {
        givers_[event.key].push_back(index);
    } else if (event.kind == Kind::takes) {
        for (const Index giver : givers_[event.key]) {
            add_edge({giver, index});
        }
    } else {
        if (is_acquire(event.order)) {
            for (const Index reader : std::exchange(line.unfenced, {})) {
                acquire(reader, index);
            }
        }
        line.release_fence = is_release(event.order) ? index : line.release_fence;
    }
}

void HappensBefore::add_access(Index index, Line& line) {
    const Event& event = execution_[index];
    const bool meets_fences = event.kind == Kind::access && is_atomic(event.order);
    if (event.reads && is_acquire(event.order)) {
        acquire(index, index);
    } else if (event.reads && meets_fences) {
        line.unfenced.push_back(index);
    }
    if (event.writes) {
        at(index).releases = is_release(event.order) ? index
                             : meets_fences          ? line.release_fence
                                                     : nothing;
    }
}

void HappensBefore::acquire(Index reader, Index acquirer) {
    for (Index head = coherence_.source(reader); head != nothing && head >= first_;
         head = coherence_.source(head)) {
        if (at(head).releases != nothing) {
            add_edge({at(head).releases, acquirer, head, reader});
        }
        // An update that acquires and releases passes on all that came before it.
        const Event& store = execution_[head];
        if (!store.reads || (is_acquire(store.order) && is_release(store.order))) {
            return;
        }
    }
}

void HappensBefore::add_edge(const Edge& edge) {
    if (holds(edge.from, edge.to)) {
        return;
    }
    at(edge.from).outgoing.push_back(edge);
    at(edge.to).incoming.push_back(edge);
    const std::vector<Index>& known = at(edge.from).clock;
    std::vector<Index>& clock = at(edge.to).clock;
    clock.resize(std::max(clock.size(), known.size()));
    for (std::size_t line = 0; line < known.size(); ++line) {
        clock[line] = std::max(clock[line], known[line]);
    }
}

bool HappensBefore::holds(Index earlier, Index later) const {
    const std::vector<Index>& clock = at(later).clock;
    return earlier < later && at(earlier).line < clock.size() && earlier < clock[at(earlier).line];
}

void HappensBefore::explain(const Edge& edge, Links& links) const {
    if (edge.head == nothing) {
        links.push_back({Link::Relation::meets, edge.from, edge.to});
        return;
    }
    links.push_back({Link::Relation::occurs, edge.from, edge.from});
    links.push_back({Link::Relation::occurs, edge.to, edge.to});
    for (Index reader = edge.reader; reader != edge.head; reader = coherence_.source(reader)) {
        links.push_back({Link::Relation::reads_from, coherence_.source(reader), reader});
    }
}

void HappensBefore::explain(Index earlier, Index later, Links& links) const {
    while (at(later).line != at(earlier).line) {
        const Vertex& vertex = at(later);
        if (vertex.previous != nothing && holds(earlier, vertex.previous)) {
            later = vertex.previous;
            continue;
        }
        const Edge& edge = *std::ranges::find_if(vertex.incoming, [&](const Edge& each) {
            return each.from == earlier || holds(earlier, each.from);
        });
        explain(edge, links);
        later = edge.from;
    }
}

}  // namespace plait::runtime::axioms
