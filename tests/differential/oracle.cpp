#include "tests/differential/oracle.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <memory_resource>
#include <unordered_map>

#include "tests/differential/machine.hpp"

namespace plait::differential {
namespace {

class StateSpace {
public:
    /// Stops at the first race, if it looks for races.
    StateSpace(const Program& program, Model model, RaceRule rule, std::size_t limit)
        : machine_(program, model, rule, truth_), limit_(limit) {
        State state = machine_.initial();
        number(state);
        while (!unvisited_.empty() && !machine_.raced()) {
            const std::size_t from = unvisited_.back();
            unvisited_.pop_back();
            std::swap(state, states_[unvisited_.size()]);
            visit(from, state);
        }
    }

    bool raced() const { return machine_.raced(); }

    /// A livelock is a cycle of states that nothing leads out of.
    Truth conclude() {
        const boost::compressed_sparse_row_graph<> graph(
            boost::edges_are_unsorted_multi_pass, edges_.begin(), edges_.end(), excused_.size());
        std::vector<std::size_t> component(excused_.size());
        std::vector<bool> escapes(boost::strong_components(
            graph,
            boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
        for (std::size_t i = 0; i < edges_.size(); ++i) {
            const auto [from, to] = edges_[i];
            if (component[from] != component[to] || excused_[from]) {
                escapes[component[from]] = true;
            }
            truth_.unbounded |= component[from] == component[to] && has_effect_[i];
        }
        for (const auto& [from, to] : edges_) {
            if (!escapes[component[from]]) {
                truth_.violations.insert("livelock");
            }
        }
        truth_.states = excused_.size();
        return truth_;
    }

private:
    /// Takes a new state, and leaves a used one in its place.
    std::size_t number(State& state) {
        key_ = machine_.key(state);
        const auto [entry, is_new] = numbers_.try_emplace(key_, numbers_.size());
        if (numbers_.size() > limit_) {
            throw Unusable{};
        }
        if (is_new) {
            excused_.push_back(machine_.excused(state));
            unvisited_.push_back(entry->second);
            states_.resize(std::max(states_.size(), unvisited_.size()));
            std::swap(state, states_[unvisited_.size() - 1]);
        }
        return entry->second;
    }

    void visit(std::size_t from, const State& state) {
        const std::size_t known_edges = edges_.size();
        machine_.for_each_successor(state, [&](State& next, bool has_effect) {
            edges_.emplace_back(from, number(next));
            has_effect_.push_back(has_effect);
        });
        if (edges_.size() == known_edges && !excused_[from]) {
            truth_.violations.insert("deadlock");
            machine_.note_arguable_kinds(state);
        }
    }

    Truth truth_;
    Machine machine_;
    std::size_t limit_;
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::unordered_map<std::pmr::string, std::size_t> numbers_{&arena_};
    std::pmr::string key_;
    /// The numbers of the first of `states_`. The rest of those are spare.
    std::vector<std::size_t> unvisited_;
    std::vector<State> states_;
    std::vector<bool> excused_;
    std::vector<std::pair<std::size_t, std::size_t>> edges_;
    std::vector<bool> has_effect_;
};

}  // namespace

std::optional<Truth> enumerate(const Program& program, Model model, bool races,
                               std::size_t state_limit) {
    try {
        StateSpace space(program, model, races ? RaceRule::most_races : RaceRule::ignored,
                         state_limit);
        if (!space.raced()) {
            return space.conclude();
        }
        Truth truth = StateSpace(program, model, RaceRule::ignored, state_limit).conclude();
        const bool certain =
            StateSpace(program, model, RaceRule::fewest_races, state_limit).raced();
        (certain ? truth.violations : truth.arguable).insert("data-race");
        return truth;
    } catch (const Unusable&) {
        return std::nullopt;
    }
}

}  // namespace plait::differential
