// A forward data-flow analysis along program order, creation and joins. If each thread whose
// creation precedes an exit has also ended before it, then so have those that it created, and hence
// all. That holds for every schedule, since a complete graph has every path.
#include "drivers/explore/early_exits.hpp"

#include <boost/dynamic_bitset.hpp>
#include <memory>

namespace plait::drivers {
namespace {

/// What the paths to a node know of each thread.
struct Lifetimes {
    /// On some path it has been created, and not joined.
    boost::dynamic_bitset<> unjoined;
    /// On every path it has been joined.
    boost::dynamic_bitset<> joined;
};

class JoinAnalysis {
public:
    explicit JoinAnalysis(const runtime::EventGraph& graph)
        : graph_(graph),
          before_(graph.node_limit()),
          at_end_(graph.starts().size()),
          creations_(graph.starts().size()) {
        if (!graph.starts().empty()) {
            const boost::dynamic_bitset<> nobody(graph.starts().size());
            before_[graph.starts()[0]] = share({boost::dynamic_bitset<>(nobody).set(0), nobody});
        }
    }

    /// Nodes come after those that precede them.
    void visit(runtime::NodeId id) {
        const runtime::Node& node = graph_[id];
        Shared after = before_[id];
        if (node.operation.kind == runtime::EventKind::create) {
            after = create(node, *after);
        } else if (node.operation.kind == runtime::EventKind::join) {
            after = join(node, *after);
        } else if (node.operation.kind == runtime::EventKind::end) {
            at_end_[node.thread] = after;
        } else if (node.operation.kind == runtime::EventKind::exit) {
            note_exit(node, *after);
        }
        for (const runtime::Edge& edge : node.edges) {
            if (edge.target != 0) {
                before_[edge.target] = merge(before_[edge.target], after);
            }
        }
    }

    std::vector<EarlyExit> result() && { return std::move(exits_); }

private:
    /// Most nodes know what the one before them does.
    using Shared = std::shared_ptr<const Lifetimes>;

    static Shared share(Lifetimes lifetimes) {
        return std::make_shared<const Lifetimes>(std::move(lifetimes));
    }

    static Shared merge(const Shared& one, const Shared& other) {
        return one == nullptr || one == other
                   ? other
                   : share({one->unjoined | other->unjoined, one->joined & other->joined});
    }

    runtime::ThreadId subject_of(const runtime::Node& node) const {
        return static_cast<runtime::ThreadId>(graph_.terms()[node.operation.subject].constant);
    }

    Shared create(const runtime::Node& node, Lifetimes known) {
        const runtime::ThreadId child = subject_of(node);
        creations_[child] = graph_.call_chain(node.context, node.site);
        known.unjoined.set(child);
        return before_[graph_.starts()[child]] = share(std::move(known));
    }

    Shared join(const runtime::Node& node, Lifetimes known) const {
        const runtime::ThreadId other = subject_of(node);
        if (const Shared& learnt = at_end_[other]) {
            known.unjoined |= learnt->unjoined;
            known.joined |= learnt->joined;
        } else {
            // Joins in different arms can form a cycle, and then nothing is known of this one.
            known.unjoined.set();
        }
        known.joined.set(other);
        known.unjoined -= known.joined;
        return share(std::move(known));
    }

    void note_exit(const runtime::Node& node, Lifetimes known) {
        if (known.unjoined.reset(node.thread).none()) {
            return;
        }
        exits_.push_back({graph_.call_chain(node.context, node.site), {}});
        for (std::size_t thread = 0; thread < creations_.size(); ++thread) {
            if (known.unjoined[thread] && !creations_[thread].empty()) {
                exits_.back().creations.push_back(creations_[thread]);
            }
        }
    }

    const runtime::EventGraph& graph_;
    std::vector<Shared> before_;
    /// By thread: what is known at its end, once that has been visited.
    std::vector<Shared> at_end_;
    std::vector<CallChain> creations_;
    std::vector<EarlyExit> exits_;
};

}  // namespace

std::vector<EarlyExit> early_exits(const runtime::EventGraph& graph,
                                   const encoder::StaticOrder& order) {
    JoinAnalysis analysis(graph);
    for (const runtime::NodeId node : order.sequence()) {
        analysis.visit(node);
    }
    return std::move(analysis).result();
}

}  // namespace plait::drivers
