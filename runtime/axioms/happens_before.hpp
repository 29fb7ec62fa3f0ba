#pragma once

#include <map>
#include <vector>

#include "runtime/axioms/execution.hpp"

namespace plait::runtime::axioms {

/// Happens-before among the events from `first` up to `end`, with C++20's release sequences. No
/// path between two of them leaves that stretch.
class HappensBefore {
public:
    /// One event synchronises with another: through the release sequence that leads from `head` to
    /// `reader`, or by a meeting, which has neither.
    struct Edge {
        Index from;
        Index to;
        Index head = nothing;
        Index reader = nothing;
    };

    HappensBefore(Execution execution, const Coherence& coherence, Index first, Index end);

    bool holds(Index earlier, Index later) const;
    /// Adds why it does.
    void explain(Index earlier, Index later, Links& links) const;
    void explain(const Edge& edge, Links& links) const;

    /// In the same thread, or `nothing`.
    Index next(Index event) const { return at(event).next; }
    const std::vector<Edge>& edges_from(Index event) const { return at(event).outgoing; }

private:
    struct Vertex {
        /// A small number for its thread.
        std::uint32_t line = 0;
        Index previous = nothing;
        Index next = nothing;
        /// Of a store: the event that it releases.
        Index releases = nothing;
        std::vector<Edge> incoming = {};
        std::vector<Edge> outgoing = {};
        /// By line: its events below this index happen before this one, or are this one.
        std::vector<Index> clock = {};
    };

    struct Line {
        std::uint32_t number = 0;
        Index latest = nothing;
        Index release_fence = nothing;
        /// The reads that the next acquire fence upgrades.
        std::vector<Index> unfenced = {};
    };

    const Vertex& at(Index event) const { return vertices_[event - first_]; }
    Vertex& at(Index event) { return vertices_[event - first_]; }
    void add(Index index, Line& line);
    void add_access(Index index, Line& line);
    void acquire(Index reader, Index acquirer);
    void add_edge(const Edge& edge);

    Execution execution_;
    const Coherence& coherence_;
    Index first_;
    std::vector<Vertex> vertices_;
    std::map<Key, std::vector<Index>> givers_;
};

}  // namespace plait::runtime::axioms
