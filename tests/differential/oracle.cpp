#include "tests/differential/oracle.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <unordered_map>

#include "tests/differential/machine.hpp"

namespace plait::differential {
namespace {

struct Edge {
    std::size_t from;
    std::size_t to;
    bool has_effect;
};

class StateSpace {
public:
    /// Stops at the first race, if it looks for races.
    StateSpace(const Program& program, Model model, RaceRule rule, std::size_t limit)
        : machine_(program, model, rule, truth_), limit_(limit) {
        number(machine_.initial());
        while (!unvisited_.empty() && !machine_.raced()) {
            const auto [from, state] = std::move(unvisited_.back());
            unvisited_.pop_back();
            visit(from, state);
        }
    }

    bool raced() const { return machine_.raced(); }

    /// A livelock is a cycle of states that nothing leads out of.
    Truth conclude() {
        boost::adjacency_list<> graph(excused_.size());
        for (const Edge& edge : edges_) {
            boost::add_edge(edge.from, edge.to, graph);
        }
        std::vector<std::size_t> component(excused_.size());
        std::vector<bool> escapes(boost::strong_components(graph, component.data()));
        for (const Edge& edge : edges_) {
            if (component[edge.from] != component[edge.to] || excused_[edge.from]) {
                escapes[component[edge.from]] = true;
            }
            truth_.unbounded |= component[edge.from] == component[edge.to] && edge.has_effect;
        }
        for (const Edge& edge : edges_) {
            if (!escapes[component[edge.from]]) {
                truth_.violations.insert("livelock");
            }
        }
        return truth_;
    }

private:
    std::size_t number(State state) {
        const auto [entry, is_new] = numbers_.emplace(state.key(), numbers_.size());
        if (numbers_.size() > limit_) {
            throw Unusable{};
        }
        if (is_new) {
            excused_.push_back(machine_.excused(state));
            unvisited_.emplace_back(entry->second, std::move(state));
        }
        return entry->second;
    }

    void visit(std::size_t from, const State& state) {
        std::vector<Transition> successors = machine_.successors(state);
        if (successors.empty() && !excused_[from]) {
            truth_.violations.insert("deadlock");
            machine_.note_arguable_kinds(state);
        }
        for (Transition& next : successors) {
            edges_.push_back({from, number(std::move(next.state)), next.has_effect});
        }
    }

    Truth truth_;
    Machine machine_;
    std::size_t limit_;
    std::unordered_map<std::string, std::size_t> numbers_;
    std::vector<std::pair<std::size_t, State>> unvisited_;
    std::vector<bool> excused_;
    std::vector<Edge> edges_;
};

}  // namespace

std::optional<Truth> enumerate(const Program& program, Model model, bool races,
                               std::size_t state_limit) {
    const auto races_under = [&](RaceRule rule) {
        return StateSpace(program, model, rule, state_limit).raced();
    };
    try {
        Truth truth = StateSpace(program, model, RaceRule::ignored, state_limit).conclude();
        if (races && races_under(RaceRule::most_races)) {
            (races_under(RaceRule::fewest_races) ? truth.violations : truth.arguable)
                .insert("data-race");
        }
        return truth;
    } catch (const Unusable&) {
        return std::nullopt;
    }
}

}  // namespace plait::differential
