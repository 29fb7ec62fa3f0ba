#include "drivers/report/graphviz.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "drivers/findings/source_map.hpp"
#include "drivers/system/text.hpp"
#include "runtime/graph/event_graph.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::Node;
using runtime::NodeId;

constexpr auto kind_names = std::to_array<std::string_view>(
    {"start",    "end",    "create",    "join",   "load",  "store",
     "update",   "commit", "fence",     "free",   "pages", "lock",
     "try-lock", "unlock", "is-locked", "arrive", "leave", "holds",
     "allocate", "choice", "input",     "audit",  "apply", "branch",
     "split",    "merge",  "header",    "latch",  "exit",  "assumption failed",
     "cut"});
static_assert(kind_names.size() == static_cast<std::size_t>(EventKind::cut) + 1);

/// Within quotes, Graphviz still reads backslash escapes and HTML entities.
std::string label_text(std::string_view text) {
    std::string label = printable(text);
    boost::replace_all(label, "\\", "\\\\");
    boost::replace_all(label, "\"", "\\\"");
    boost::replace_all(label, "&", "&amp;");
    return label;
}

std::string node_statement(const runtime::EventGraph& graph, NodeId id, const SourceMap& sites) {
    const Node& node = graph[id];
    const EventKind kind = node.operation.kind;
    const runtime::SiteId site = sites.users_site(graph.call_chain(node.context, node.site));
    std::string label(kind_names.at(static_cast<std::size_t>(kind)));
    if (!sites[site].text.empty()) {
        label += (site == node.site ? " " : " in ") + label_text(sites[site].text);
    }
    if (site != 0) {
        label += "\\n" + label_text(sites.location(site).short_text());
    }
    return fmt::format("    n{} [label=\"{}\"{}{}];\n", id, label,
                       is_step(kind) ? "" : ", style=rounded",
                       site == node.site ? "" : ", color=gray50, fontcolor=gray40");
}

std::string edge_statements(const runtime::EventGraph& graph, NodeId id) {
    const Node& node = graph[id];
    const EventKind kind = node.operation.kind;
    std::string text;
    for (const runtime::Edge& edge : node.edges) {
        const std::string label = kind == EventKind::branch  ? fmt::to_string(edge.direction != 0)
                                  : kind == EventKind::split ? fmt::format("{:#x}", edge.direction)
                                                             : "";
        if (edge.target != 0) {
            text += fmt::format("  n{} -> n{} [label=\"{}\"];\n", id, edge.target, label);
        } else if (edge.cut) {
            text += fmt::format(
                "  n{0} -> cut{0}_{1} [label=\"{2}\"];\n"
                "  cut{0}_{1} [label=\"bound reached\", color=orange];\n",
                id, edge.direction, label);
        }
    }
    if (kind == EventKind::create && graph.terms().is_constant(node.operation.subject)) {
        const auto child = static_cast<std::size_t>(graph.terms()[node.operation.subject].constant);
        if (child < graph.starts().size() && graph.starts()[child] != 0) {
            text += fmt::format("  n{} -> n{} [style=dashed];\n", id, graph.starts()[child]);
        }
    }
    return text;
}

}  // namespace

std::string render_graphviz(const runtime::EventGraph& graph, const frontend::SiteTable& sites) {
    std::map<runtime::ThreadId, std::string> threads;
    std::string edges;
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        threads[graph[id].thread] += node_statement(graph, id, SourceMap(sites));
        edges += edge_statements(graph, id);
    }
    std::string text = "digraph events {\n  node [shape=box, fontname=monospace, fontsize=10];\n";
    for (const auto& [thread, nodes] : threads) {
        text += fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n{}  }}\n", thread,
                            thread == 0 ? "main" : fmt::format("thread {}", thread), nodes);
    }
    return text + edges + "}\n";
}

}  // namespace plait::drivers
