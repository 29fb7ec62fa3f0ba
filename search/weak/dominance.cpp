#include "search/weak/dominance.hpp"

#include <algorithm>
#include <tuple>

namespace plait::search {

namespace {

bool have_same_stores(const History& first, const History& second) {
    return first.stores == second.stores && first.values == second.values &&
           first.knowers == second.knowers;
}

bool forbids_no_more(const History& lesser, const History& greater) {
    return std::ranges::equal(lesser.views, greater.views,
                              [](Word less, Word more) { return (less & ~more) == 0; });
}

/// Clocks are no part of a history, so both outcomes have to do the same to them.
bool treat_clocks_alike(const Program& program, Machine& machine, const Outcome& first,
                        const Outcome& second, ClassId class_id) {
    const std::span<const std::uint32_t> actions = machine.clock_actions(first);
    const auto is_alike = [&](const History::Exchange& one, const History::Exchange& other) {
        const auto learns = [&](std::uint32_t index) {
            const Instruction& action = program.classes[class_id].code.instructions[index];
            return action.opcode == Opcode::learn && action.target == one.carrier;
        };
        return one.taken == other.taken ||
               (one.made == none && std::ranges::none_of(actions, learns));
    };
    return std::ranges::equal(actions, machine.clock_actions(second)) &&
           std::ranges::equal(machine.history(first).exchanges, machine.history(second).exchanges,
                              is_alike);
}

}  // namespace

bool is_dominated(const Program& program, Machine& machine, ClassId class_id,
                  const Transition& transition, const Outcome& outcome) {
    // A way out of a cycle counts only if it needs no lag.
    if (program.problem.has_cycles && !outcome.lags) {
        return false;
    }
    const Change change = machine.change(0, outcome);
    const auto effect = [](const Outcome& each) {
        return std::tie(each.result, each.to, each.spent, each.fails_weakly, each.laps);
    };
    const auto dominates = [&](const Outcome& other) {
        if (effect(other) != effect(outcome) || other.is_blurred) {
            return false;
        }
        const Change alternative = machine.change(0, other);
        const History& history = machine.history(outcome);
        return std::ranges::equal(change.writes, alternative.writes) &&
               std::ranges::equal(change.births, alternative.births) &&
               forbids_no_more(machine.history(other), history) &&
               have_same_stores(machine.history(other), history) &&
               treat_clocks_alike(program, machine, outcome, other, class_id);
    };
    // Those that lag more come later.
    const std::span<const Outcome> all = machine.outcomes(transition);
    return std::any_of(&outcome + 1, all.data() + all.size(), dominates);
}

}  // namespace plait::search
