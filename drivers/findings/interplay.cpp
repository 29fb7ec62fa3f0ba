// A run has a sequentially consistent twin unless program order and the dependencies form a cycle
// (Shasha and Snir, TOPLAS 1988). Under TSO, such a cycle enters some thread at a buffered store
// and leaves it at a load that overtook the store. Those are the overtakings worth showing.
#include "drivers/findings/interplay.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <unordered_map>

#include "drivers/findings/dependencies.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;
using runtime::TraceEvent;

using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

/// With creation and joining.
Graph program_order(const runtime::Trace& trace) {
    Graph graph(trace.events.size());
    std::unordered_map<std::uint64_t, TraceEvent> latest;
    const auto follow = [&](std::uint64_t thread, TraceEvent index) {
        if (const auto before = latest.find(thread); before != latest.end()) {
            boost::add_edge(before->second, index, graph);
        }
    };
    for (TraceEvent index = 0; index < trace.events.size(); ++index) {
        const EventRecord& event = trace.events[index];
        if (event.blocked || event.operation.kind == EventKind::commit) {
            continue;
        }
        follow(event.thread, index);
        latest[event.thread] = index;
        if (event.operation.kind == EventKind::create) {
            latest.try_emplace(event.address, index);
        } else if (event.operation.kind == EventKind::join) {
            follow(event.address, index);
        }
    }
    return graph;
}

/// Events have the same number if a cycle joins them.
std::vector<std::size_t> components_of(const runtime::Trace& trace,
                                       const std::vector<Dependency>& dependencies) {
    Graph graph = program_order(trace);
    for (const Dependency& dependency : dependencies) {
        if (dependency.first != runtime::no_event) {
            boost::add_edge(dependency.first, dependency.second, graph);
        }
    }
    std::vector<std::size_t> components(trace.events.size());
    std::vector<boost::default_color_type> colours(trace.events.size());
    boost::strong_components(graph, components.data(), boost::color_map(colours.data()));
    return components;
}

void find_overtakings(const runtime::Trace& trace, const std::vector<Dependency>& dependencies,
                      Interplay& interplay) {
    const std::vector<std::size_t> components = components_of(trace, dependencies);
    std::set<TraceEvent> entries;
    std::set<TraceEvent> exits;
    for (const Dependency& dependency : dependencies) {
        if (crosses_threads(trace, dependency) &&
            components[dependency.first] == components[dependency.second]) {
            exits.insert(dependency.first);
            entries.insert(dependency.second);
        }
    }
    std::map<runtime::ThreadId, std::set<TraceEvent>> buffers;
    for (TraceEvent index = 0; index < trace.events.size(); ++index) {
        const EventRecord& event = trace.events[index];
        std::set<TraceEvent>& buffer = buffers[event.thread];
        if (is_buffered(event) && entries.contains(index)) {
            buffer.insert(index);
        } else if (event.operation.kind == EventKind::commit) {
            buffer.erase(event.issue);
        } else if (event.operation.kind == EventKind::load && !event.forwarded &&
                   exits.contains(index) && !buffer.empty() &&
                   components[*buffer.rbegin()] == components[index]) {
            interplay.overtaken.emplace(index, *buffer.rbegin());
            interplay.delayed.insert(*buffer.rbegin());
        }
    }
}

}  // namespace

Interplay interplay_of(const runtime::Trace& trace) {
    const std::vector<Dependency> dependencies = dependencies_of(trace);
    Interplay interplay;
    for (const Dependency& dependency : dependencies) {
        if (!crosses_threads(trace, dependency)) {
            continue;
        }
        if (dependency.reads) {
            interplay.sources.emplace(dependency.second, dependency.first);
        } else if (dependency.first > dependency.second &&
                   is_buffered(trace.events[dependency.second])) {
            interplay.delayed.insert(dependency.second);
        }
    }
    if (!interplay.delayed.empty()) {
        find_overtakings(trace, dependencies, interplay);
    }
    return interplay;
}

}  // namespace plait::drivers
