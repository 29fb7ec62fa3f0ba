#include "search/cycles/traps.hpp"

#include <algorithm>
#include <numeric>

#include <boost/container/flat_set.hpp>
#include <map>
#include "encoder/analysis/components.hpp"

namespace plait::search {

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
    // The lowest such component leads only to dead ends, if anywhere.
    std::uint32_t lowest = none;
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
        if (!staying[index].empty() && staying[index].size() == states_[index].second.movers &&
            (lowest == none || components[index] < components[lowest])) {
            lowest = index;
        }
    }
    if (lowest == none) {
        return std::nullopt;
    }
    Trap trap{states_[lowest].first, std::nullopt};
    for (std::uint32_t index = 0; index < states_.size() && !trap.serves; ++index) {
        if (components[index] == components[lowest]) {
            trap.serves = states_[index].second.serves;
        }
    }
    return trap;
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
