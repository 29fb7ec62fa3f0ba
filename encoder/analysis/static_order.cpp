#include "encoder/analysis/static_order.hpp"

#include <algorithm>
#include <optional>

namespace plait::encoder {

/// Walks all threads' lines, holding each back until what it waits for has been walked.
class StaticOrder::Pass {
public:
    explicit Pass(StaticOrder& order)
        : order_(order),
          graph_(order.graph_),
          layout_(order.layout_),
          rounds_(order.barriers_.rounds()),
          next_(layout_.thread_count(), 0),
          joiners_(layout_.thread_count()),
          states_(rounds_.size()) {
        order_.sequence_.clear();
        order_.never_blocks_ = true;
        order_.clocks_.assign(1, Clock(layout_.thread_count(), 0));
        order_.clock_of_.assign(graph_.node_limit(), none);
        for (std::size_t round = 0; round < rounds_.size(); ++round) {
            for (const auto& [thread, nodes] : rounds_[round].arrivals) {
                states_[round].missing += nodes.size();
                order_.never_blocks_ &=
                    layout_.dominators(thread).on_spine(layout_.position(nodes[0]));
            }
            order_.never_blocks_ &= rounds_[round].can_fill();
        }
    }

    /// Returns a barrier whose rounds cannot be put in order, if there is one.
    std::optional<Address> run() {
        if (layout_.thread_count() > 0) {
            start(0, 0);
        }
        while (true) {
            while (!ready_.empty()) {
                const ThreadId thread = ready_.back();
                ready_.pop_back();
                advance(thread);
            }
            const NodeId stuck = find_stuck();
            if (stuck == 0) {
                break;
            }
            if (graph_[stuck].operation.kind == EventKind::barrier_leave) {
                return graph_[stuck].addresses[0];
            }
            // Joins in different arms can form a cycle. This one then teaches nothing.
            order_.never_blocks_ = false;
            finish(stuck, order_.clock_of_[stuck]);
            ready_.push_back(graph_[stuck].thread);
        }
        make_monotone();
        return std::nullopt;
    }

private:
    struct RoundState {
        std::size_t missing = 0;
        std::uint32_t clock = none;
        std::vector<ThreadId> waiting;
    };

    std::uint32_t add(Clock clock) {
        order_.clocks_.push_back(std::move(clock));
        return static_cast<std::uint32_t>(order_.clocks_.size() - 1);
    }

    /// What both clocks know.
    std::uint32_t meet(std::uint32_t first, std::uint32_t second) {
        if (first == none || first == second) {
            return second;
        }
        const auto& clocks = order_.clocks_;
        Clock common(clocks[first].size());
        std::ranges::transform(clocks[first], clocks[second], common.begin(), std::ranges::min);
        return common == clocks[first]    ? first
               : common == clocks[second] ? second
                                          : add(std::move(common));
    }

    void learn(Clock& clock, std::uint32_t source) const {
        std::ranges::transform(clock, order_.clocks_[source], clock.begin(), std::ranges::max);
    }

    /// `base`, and that `node` has happened.
    std::uint32_t after(std::uint32_t base, NodeId node) {
        Clock clock = order_.clocks_[base];
        learn(clock, order_.clock_of_[node]);
        clock[graph_[node].thread] = layout_.position(node) + 1;
        return add(std::move(clock));
    }

    std::uint32_t clock_of_round(const Round& round) {
        Clock clock(layout_.thread_count(), 0);
        std::uint32_t learned = none;
        for (const auto& [thread, nodes] : round.arrivals) {
            std::uint32_t known = none;
            Position position = none;
            for (const NodeId node : nodes) {
                known = meet(known, order_.clock_of_[node]);
                position = std::min(position, layout_.position(node));
            }
            if (std::exchange(learned, known) != known) {
                learn(clock, known);
            }
            clock[thread] = std::max(clock[thread], position + 1);
        }
        return add(std::move(clock));
    }

    void start(ThreadId thread, std::uint32_t clock) {
        order_.clock_of_[layout_.nodes(thread)[0]] = clock;
        ready_.push_back(thread);
    }

    void wake(std::vector<ThreadId>& waiting) {
        ready_.insert(ready_.end(), waiting.begin(), waiting.end());
        waiting.clear();
    }

    bool walked(NodeId node) const { return layout_.position(node) < next_[graph_[node].thread]; }

    ThreadId subject_thread(NodeId node) const {
        return static_cast<ThreadId>(graph_.terms()[graph_[node].operation.subject].constant);
    }

    /// The clock that the node's successors get, or `none` if it has to wait.
    std::uint32_t visit(NodeId node) {
        const std::uint32_t clock = order_.clock_of_[node];
        const ThreadId thread = graph_[node].thread;
        const EventKind kind = graph_[node].operation.kind;
        if (kind == EventKind::create) {
            // A round may wait for a thread that is never created.
            order_.never_blocks_ &=
                rounds_.empty() || layout_.dominators(thread).on_spine(layout_.position(node));
            start(subject_thread(node), after(clock, node));
        } else if (kind == EventKind::end) {
            wake(joiners_[thread]);
        } else if (kind == EventKind::join) {
            const NodeId end = layout_.end_of(subject_thread(node));
            if (end != 0 && walked(end)) {
                return after(clock, end);
            }
            joiners_[subject_thread(node)].push_back(thread);
            return none;
        } else if (is_at_barrier(kind)) {
            const std::uint32_t round = order_.barriers_.round_of(node);
            if (round == none || !rounds_[round].can_fill()) {
                return clock;
            }
            RoundState& state = states_[round];
            if (kind == EventKind::barrier_leave) {
                state.waiting.push_back(thread);
                return state.clock;
            }
            if (--state.missing == 0) {
                state.clock = clock_of_round(rounds_[round]);
                wake(state.waiting);
            }
        }
        return clock;
    }

    void finish(NodeId node, std::uint32_t clock) {
        order_.sequence_.push_back(node);
        ++next_[graph_[node].thread];
        for (const runtime::Edge& edge : graph_[node].edges) {
            if (edge.target != 0) {
                order_.clock_of_[edge.target] = meet(order_.clock_of_[edge.target], clock);
            }
        }
    }

    void advance(ThreadId thread) {
        const std::vector<NodeId>& nodes = layout_.nodes(thread);
        while (next_[thread] < nodes.size()) {
            const NodeId node = nodes[next_[thread]];
            const std::uint32_t clock = visit(node);
            if (clock == none) {
                return;
            }
            finish(node, clock);
        }
    }

    /// A waiting node; a departure from a barrier if there is one.
    NodeId find_stuck() const {
        NodeId stuck = 0;
        for (ThreadId thread = 0; thread < layout_.thread_count(); ++thread) {
            const std::vector<NodeId>& nodes = layout_.nodes(thread);
            if (next_[thread] > 0 && next_[thread] < nodes.size()) {
                const NodeId node = nodes[next_[thread]];
                const bool hopeless_join = graph_[node].operation.kind == EventKind::join &&
                                           layout_.end_of(subject_thread(node)) == 0;
                if (hopeless_join) {
                    return node;
                }
                if (stuck == 0 || graph_[node].operation.kind == EventKind::barrier_leave) {
                    stuck = node;
                }
            }
        }
        return stuck;
    }

    void make_monotone() {
        for (ThreadId thread = 0; thread < layout_.thread_count(); ++thread) {
            const std::vector<NodeId>& nodes = layout_.nodes(thread);
            std::uint32_t later = none;
            std::uint32_t exact = none;
            for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
                std::uint32_t& clock = order_.clock_of_[*node];
                if (std::exchange(exact, clock) != clock) {
                    later = meet(later, clock);
                }
                clock = later;
            }
        }
    }

    StaticOrder& order_;
    const EventGraph& graph_;
    const Layout& layout_;
    const std::vector<Round>& rounds_;
    std::vector<Position> next_;
    std::vector<ThreadId> ready_;
    std::vector<std::vector<ThreadId>> joiners_;
    std::vector<RoundState> states_;
};

StaticOrder::StaticOrder(const EventGraph& graph, const Layout& layout, bool use_rounds)
    : graph_(graph), layout_(layout) {
    for (std::set<Address> unordered;;) {
        if (use_rounds) {
            barriers_ = BarrierRounds(graph, layout, unordered);
        }
        const std::optional<Address> barrier = Pass(*this).run();
        if (!barrier) {
            return;
        }
        unordered.insert(*barrier);
    }
}

}  // namespace plait::encoder
