#include "search/cycles/traps.hpp"

#include <algorithm>
#include <boost/container/flat_set.hpp>
#include <map>
#include <numeric>

#include "encoder/analysis/components.hpp"

namespace plait::search {
namespace {

struct StateComponent {
    /// One in which everyone who can move can stay, or `none`.
    StateId state = none;
    bool waits_anew = false;
    std::optional<StepRef> serves;
    Few<std::uint32_t> successors;
};

/// A component with such a state is a trap unless it leads to another. Successors come first.
std::optional<Trap> choose_trap(const std::vector<StateComponent>& components) {
    std::optional<Trap> serving;
    std::vector<bool> leads_to_trap;
    for (const StateComponent& component : components) {
        const bool leads_on = std::ranges::any_of(component.successors, [&](std::uint32_t next) {
            return next < leads_to_trap.size() && leads_to_trap[next];
        });
        leads_to_trap.push_back(leads_on || component.state != none);
        if (leads_on || component.state == none) {
            continue;
        }
        if (component.serves) {
            serving = {component.state, component.serves};
        } else if (component.waits_anew) {
            return Trap{component.state, std::nullopt};
        }
    }
    return serving;
}

}  // namespace

void Traps::add(StateId state, std::uint32_t index, const Prospects& prospects) {
    first_ = indices_.empty() ? state : first_;
    indices_.push_back(index);
    if (index == states_.size()) {
        states_.emplace_back(state, prospects);
    }
}

std::size_t Traps::bytes() const {
    return indices_.capacity() * sizeof(indices_[0]) + states_.capacity() * sizeof(states_[0]);
}

std::vector<bool> Traps::find_free(std::span<const Layers::InnerMove> moves) const {
    // The moves, by their targets.
    std::vector<std::uint32_t> ends(states_.size() + 1);
    for (const Layers::InnerMove& move : moves) {
        ++ends[move.to];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<const Layers::InnerMove*> arrivals(moves.size());
    // By state and mover that guesses: the outcomes that are not known to be free.
    std::map<std::pair<StateId, LocalId>, std::uint32_t> doubts;
    for (const Layers::InnerMove& move : moves) {
        arrivals[--ends[move.to]] = &move;
        if (move.guesses != 0) {
            ++doubts[{move.from, std::uint32_t{move.mover}}];
        }
    }

    std::vector<bool> is_free(states_.size());
    std::vector<std::uint32_t> pending;
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
        if (states_[index].second.escapes) {
            pending.push_back(index);
        }
    }
    while (!pending.empty()) {
        const std::uint32_t index = pending.back();
        pending.pop_back();
        if (is_free[index]) {
            continue;
        }
        is_free[index] = true;
        for (const auto* move :
             std::span(arrivals).subspan(ends[index], ends[index + 1] - ends[index])) {
            if (move->guesses == 0 || --doubts[{move->from, std::uint32_t{move->mover}}] == 0) {
                pending.push_back(index_of(move->from));
            }
        }
    }
    return is_free;
}

std::optional<Trap> Traps::find_among(const std::vector<bool>& is_free,
                                      std::span<const Layers::InnerMove> moves) const {
    encoder::Successors successors(states_.size());
    for (const Layers::InnerMove& move : moves) {
        if (!is_free[index_of(move.from)]) {
            successors[index_of(move.from)].push_back(move.to);
        }
    }
    const std::vector<std::uint32_t> components = encoder::strong_components(successors);
    // By index: the movers that can stay in its component.
    std::vector<boost::container::flat_set<std::uint32_t>> staying(states_.size());
    for (const Layers::InnerMove& move : moves) {
        const std::uint32_t from = index_of(move.from);
        if (!is_free[from] && components[from] == components[move.to]) {
            staying[from].insert(move.mover);
        }
    }
    std::vector<StateComponent> all(states_.size());
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
        const auto& [state, prospects] = states_[index];
        StateComponent& component = all[components[index]];
        if (!staying[index].empty() && staying[index].size() == prospects.movers) {
            component.state = std::min(component.state, state);
        }
        component.waits_anew |= prospects.waits_anew;
        component.serves = component.serves ? component.serves : prospects.serves;
        for (const std::uint32_t next : successors[index]) {
            component.successors.push_back(components[next]);
        }
    }
    return choose_trap(all);
}

std::optional<Trap> Traps::find(std::span<const Layers::InnerMove> moves) {
    std::optional<Trap> trap;
    if (!moves.empty()) {
        const std::vector<bool> is_free = find_free(moves);
        if (std::ranges::count(is_free, false) > 0) {
            trap = find_among(is_free, moves);
        }
    }
    indices_.clear();
    states_.clear();
    return trap;
}

}  // namespace plait::search
