#pragma once

#include <functional>
#include <vector>

#include "encoder/analysis/static_order.hpp"
#include "tests/runtime/graph/trace_builder.hpp"

namespace plait::encoder {

using runtime::SiteId;
using runtime::TraceBuilder;

/// The graph of a program whose threads are written by hand.
class SketchedProgram {
public:
    /// Is called for two runs, which should take different arms at each branch.
    using Thread = std::function<void(TraceBuilder& run, bool taken)>;

    /// The main thread comes first.
    explicit SketchedProgram(const std::vector<Thread>& threads, bool use_rounds = true)
        : graph(graph_of(threads)), layout(graph), order(graph, layout, use_rounds) {}
    SketchedProgram(const SketchedProgram&) = delete;
    SketchedProgram& operator=(const SketchedProgram&) = delete;

    NodeId at(SiteId site) const { return node_at(graph, site); }

    const EventGraph graph;
    const Layout layout;
    const StaticOrder order;

private:
    static EventGraph graph_of(const std::vector<Thread>& threads) {
        EventGraph merged;
        for (const bool taken : {false, true}) {
            TraceBuilder run;
            for (ThreadId thread = 0; thread < threads.size(); ++thread) {
                run.begin(thread);
                threads[thread](run, taken);
                run.end();
            }
            merged.merge(run.trace());
        }
        return merged;
    }
};

/// `if (y) arm(); else other_arm();`, at three sites from `site` on.
inline void branch_on_y(
    TraceBuilder& run, SiteId site, bool taken, const std::function<void()>& arm,
    const std::function<void()>& other_arm = [] {}) {
    run.branch(site + 1, run.load(site, TraceBuilder::y, taken), taken);
    (taken ? arm : other_arm)();
    run.merge(site + 2);
}

}  // namespace plait::encoder
