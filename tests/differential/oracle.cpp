#include "tests/differential/oracle.hpp"

#include <memory_resource>
#include <unordered_map>

#include "tests/differential/cycles.hpp"
#include "tests/differential/machine.hpp"
#include "tests/differential/rc11/weak_oracle.hpp"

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

    Truth conclude() {
        judge_cycles(graph_, truth_);
        if (std::erase_if(graph_.edges,
                          [](const Edge& edge) { return edge.effects.fails_weakly; }) > 0) {
            judge_cycles(graph_, truth_);
        }
        truth_.states = graph_.fates.size();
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
            graph_.fates.push_back(machine_.fate_of(state));
            unvisited_.push_back(entry->second);
            states_.resize(std::max(states_.size(), unvisited_.size()));
            std::swap(state, states_[unvisited_.size() - 1]);
        }
        return entry->second;
    }

    void visit(std::size_t from, const State& state) {
        const std::size_t known_edges = graph_.edges.size();
        machine_.for_each_successor(state, [&](State& next, int thread, Effects effects) {
            graph_.edges.push_back({from, number(next), thread, effects});
        });
        if (graph_.edges.size() == known_edges && graph_.fates[from] == Fate::open) {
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
    StateGraph graph_;
};

}  // namespace

std::optional<Truth> enumerate(const Program& program, Model model, bool races,
                               std::size_t state_limit) {
    if (model == Model::rc11) {
        return rc11::truth_of(program, races, state_limit);
    }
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
