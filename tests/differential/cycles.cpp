#include "tests/differential/cycles.hpp"

#include <algorithm>
#include <bitset>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace plait::differential {
namespace {

using ThreadSet = std::bitset<64>;

/// States that all lead to each other.
struct Component {
    /// The same for all of its states, unless one of them ends.
    Fate fate = Fate::open;
    /// The threads with a step that stays inside.
    ThreadSet cycling;
    std::vector<const Edge*> exits;
    /// Every run from here is stopped by an assumption.
    bool futile = false;
};

/// By state. An edge never leads to a higher number.
std::vector<std::size_t> number_components(const StateGraph& graph) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    pairs.reserve(graph.edges.size());
    for (const Edge& edge : graph.edges) {
        pairs.emplace_back(edge.from, edge.to);
    }
    const boost::compressed_sparse_row_graph<> rows(boost::edges_are_unsorted_multi_pass,
                                                    pairs.begin(), pairs.end(), graph.fates.size());
    std::vector<std::size_t> numbers(graph.fates.size());
    boost::strong_components(
        rows, boost::make_iterator_property_map(numbers.begin(), get(boost::vertex_index, rows)));
    return numbers;
}

}  // namespace

void judge_cycles(const StateGraph& graph, Truth& truth) {
    const std::vector<std::size_t> numbers = number_components(graph);
    std::vector<Component> components(std::ranges::max(numbers) + 1);
    for (std::size_t state = 0; state < numbers.size(); ++state) {
        Fate& fate = components[numbers[state]].fate;
        fate = fate == Fate::ends ? fate : graph.fates[state];
    }
    for (const Edge& edge : graph.edges) {
        Component& source = components[numbers[edge.from]];
        if (numbers[edge.from] == numbers[edge.to]) {
            source.cycling.set(edge.thread);
            truth.endless.add(edge.effects);
        } else {
            source.exits.push_back(&edge);
        }
    }
    for (Component& component : components) {
        bool escapes = component.fate == Fate::ends;
        bool fails_at_once = true;
        ThreadSet leaving;
        for (const Edge* exit : component.exits) {
            escapes |= !components[numbers[exit->to]].futile;
            fails_at_once &= graph.fates[exit->to] == Fate::assumed_away;
            leaving.set(exit->thread);
        }
        if (escapes) {
            continue;
        }
        component.futile =
            component.fate == Fate::assumed_away || (leaving & ~component.cycling).any();
        if (!component.futile && component.cycling.any()) {
            // A thread that takes more steps before its assumption fails may be said to get past
            // its loop.
            (fails_at_once ? truth.violations : truth.arguable).insert("livelock");
        }
    }
}

}  // namespace plait::differential
