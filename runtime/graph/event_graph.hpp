#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/graph/terms.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

/// 0 stands for none.
using NodeId = std::uint32_t;
using ContextId = std::uint32_t;

template <class Item, std::size_t Inline = 1>
using Few = boost::container::small_vector<Item, Inline>;

struct Context {
    ContextId parent = 0;
    SiteId site = 0;
    ContextKind kind = ContextKind::thread;
    std::uint64_t index = 0;
    PointKey key = 0;
};

/// A bound stopped a thread on its way along an edge.
struct Cut {
    CutReason reason;
    ContextId context;
    SiteId site;
    /// The locals that steer the loop had come back to earlier values.
    bool circles = false;
};

struct Edge {
    /// Which way a branch or split went; 1 for a latch that went on; otherwise 0.
    std::uint64_t direction = 0;
    /// 0 if runs have only been cut here, or the iteration runs again.
    NodeId target = 0;
    /// What the phis of a merge or a header take along this edge.
    std::vector<TermId> arguments = {};
    std::optional<Cut> cut = {};
};

/// An event at one execution point. The variables of terms are named by node and result.
struct Node {
    Operation<TermId> operation{};
    ThreadId thread = 0;
    ContextId context = 0;
    SiteId site = 0;
    std::uint32_t ordinal = 0;
    /// The directions that runs have taken.
    Few<Edge> edges;
    /// The addresses that runs have used here, in order.
    Few<Address> addresses;
    /// Of an uninterpreted function.
    std::vector<TermId> arguments;

    const Edge* edge(std::uint64_t direction) const;
    /// Of a change of pages, which has one address.
    Address pages_end() const { return addresses[0] + operation.page_count * page_bytes; }
};

/// Bytes that some event accesses as a whole.
struct Location {
    bool hidden = false;
    Address address = 0;
    unsigned size = 0;

    auto operator<=>(const Location&) const = default;
};

/// What runs have written to a location.
struct Writes {
    std::set<Bits> values;
    std::set<Bits> undefined;
};

struct GraphObject {
    Address address = 0;
    std::uint64_t size = 0;
    ObjectKind kind = ObjectKind::global;
    ThreadId owner = 0;
    ContextId birth = 0;
};

/// The observed rows of an uninterpreted function.
using FunctionTable = std::map<std::vector<Bits>, Bits>;

/// A run did something else at an execution point than an earlier run did.
struct Contradiction {
    std::string what;
    ContextId context;
    SiteId site;
};

/// The one contradiction for which the program is to blame.
inline constexpr const char* uneven_ignoring =
    "annotations have the accesses here ignored in some runs and not in others; begin and end "
    "ignoring on the same paths";

/// What a run added to the graph.
struct Growth {
    /// Nodes, edges, cuts, addresses and function rows.
    std::size_t structure = 0;
    std::size_t values = 0;
};

/// All runs so far, merged: for each thread a DAG of the events at the execution points it has been
/// to. Its size follows the program's unrolled length, not the number of interleavings.
class EventGraph {
public:
    /// Throws Contradiction.
    Growth merge(const Trace& trace);

    const Terms& terms() const { return terms_; }
    const Node& operator[](NodeId id) const { return nodes_[id]; }
    /// Ids are below this.
    std::size_t node_limit() const { return nodes_.size(); }
    const Context& context(ContextId id) const { return contexts_[id]; }
    std::size_t context_limit() const { return contexts_.size(); }
    /// The first event of each thread; 0 for one that has never started.
    const std::vector<NodeId>& starts() const { return starts_; }

    /// The latches of cyclic loops that runs have left for the same iteration's header. These back
    /// edges have no target, so each thread's nodes are still a DAG.
    const std::vector<NodeId>& back_edges() const { return back_edges_; }
    /// Whether a run has stuttered at a latch of this site.
    bool has_stuttered(SiteId site) const { return stuttering_sites_.contains(site); }
    /// Whether a run has gone on from this latch, and from the one before, with the same locals.
    bool has_lingered(NodeId latch) const { return lingering_latches_.contains(latch); }

    const std::map<Location, Writes>& locations() const { return locations_; }
    const FunctionTable& rows(std::uint32_t function) const { return functions_.at(function); }
    /// The object that holds an address which some event has used.
    const GraphObject& object_at(Address address) const;
    /// What the bytes held before any thread touched them, and which of their bits were undefined.
    std::pair<Bits, Bits> initial_content(const Location& location) const;
    /// What pages allowed before any thread changed them. Each entry holds up to the next, and
    /// objects without one were writable.
    const std::map<Address, PageAccess>& initial_access() const { return initial_access_; }
    const std::vector<NodeId>& page_changes() const { return page_changes_; }

    /// Whether some run has declared that an access to these bytes races with nothing.
    bool tolerates(const ByteRange& access) const;

    PointKey key_of(NodeId id) const;
    /// The innermost iteration that is or holds `context`, or 0.
    ContextId iteration_of(ContextId context) const;
    bool is_within(ContextId inner, ContextId outer) const;
    /// `site`, and then the call sites around it.
    std::vector<SiteId> call_chain(ContextId context, SiteId site) const;

    /// For an archive. The binding must name every member.
    template <class Archive>
    void serialize(Archive& archive) {
        auto& [terms, nodes, node_table, contexts, context_table, starts, stuttering_sites,
               lingering_latches, back_edges, locations, functions, objects, initial_words,
               initial_hidden, tolerated, initial_access, page_changes] = *this;
        archive(terms, nodes, node_table, contexts, context_table, starts, stuttering_sites,
                lingering_latches, back_edges, locations, functions, objects, initial_words,
                initial_hidden, tolerated, initial_access, page_changes);
    }

private:
    class Merger;

    struct InitialWord {
        std::uint64_t value = 0;
        std::uint64_t undefined = 0;
    };

    Terms terms_;
    std::vector<Node> nodes_ = std::vector<Node>(1);
    InternTable node_table_;
    std::vector<Context> contexts_ = std::vector<Context>(1);
    InternTable context_table_;
    std::vector<NodeId> starts_;
    std::set<SiteId> stuttering_sites_;
    std::set<NodeId> lingering_latches_;
    std::vector<NodeId> back_edges_;

    std::map<Location, Writes> locations_;
    std::unordered_map<std::uint32_t, FunctionTable> functions_;
    std::map<Address, GraphObject> objects_;
    /// By address divided by eight.
    std::unordered_map<Address, InitialWord> initial_words_;
    std::unordered_map<Address, Bits> initial_hidden_;
    std::set<ByteRange> tolerated_;
    std::map<Address, PageAccess> initial_access_;
    std::vector<NodeId> page_changes_;
};

}  // namespace plait::runtime
