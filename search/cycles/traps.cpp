#include "search/cycles/traps.hpp"

#include <algorithm>
#include <boost/container/flat_set.hpp>
#include <map>
#include <numeric>
#include <unordered_map>

#include "encoder/analysis/components.hpp"

namespace plait::search {
namespace {

struct StateComponent {
    /// One in which everyone who can move can stay, or `no_state`.
    StateId state = no_state;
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
        leads_to_trap.push_back(leads_on || component.state != no_state);
        if (leads_on || component.state == no_state) {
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

/// Finds the free states, backwards from those that escape.
class Traps::Liberator {
public:
    Liberator(const Traps& traps, Moves moves, std::size_t places)
        : traps_(traps), ends_(places + 1), is_free_(places), outboxes_(traps.team_.size()) {
        const auto for_each_move = [&](auto visit) {
            for (std::size_t job = 0; job < moves.size(); ++job) {
                for (const Layers::InnerMove& move : moves[job]) {
                    visit(move, traps.parts_[job].first_place + move.to);
                }
            }
        };
        for_each_move([this](const Layers::InnerMove&, std::size_t to) { ++ends_[to]; });
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        arrivals_.resize(ends_.back());
        for_each_move([this](const Layers::InnerMove& move, std::size_t to) {
            arrivals_[--ends_[to]] = &move;
            if (move.guesses != 0) {
                outboxes_[traps_.sharding_.process_of(move.from)].push_back(move);
            }
        });
    }

    /// By place.
    std::vector<bool> run() && {
        for (const Layers::InnerMove& guess : traps_.team_.circulate(outboxes_).value_or(Inbox{})) {
            ++doubts_[{guess.from, std::uint32_t{guess.mover}}];
        }
        for (const Part& part : traps_.parts_) {
            for (std::size_t index = 0; index < part.entries.size(); ++index) {
                if (part.entries[index].prospects.escapes) {
                    set_free(part.first_place + index);
                }
            }
        }
        for (std::optional<Inbox> inbox = Inbox{}; inbox;
             inbox = traps_.team_.circulate(outboxes_)) {
            for (const Layers::InnerMove& move : *inbox) {
                follow_back(move);
            }
            spread();
        }
        return std::move(is_free_);
    }

private:
    using Inbox = std::vector<Layers::InnerMove>;

    void set_free(std::size_t place) {
        if (!is_free_[place]) {
            is_free_[place] = true;
            pending_.push_back(place);
        }
    }

    /// The move leads to a free state.
    void follow_back(const Layers::InnerMove& move) {
        if (const ProcessId owner = traps_.sharding_.process_of(move.from);
            owner != traps_.team_.self()) {
            outboxes_[owner].push_back(move);
        } else if (move.guesses == 0 || --doubts_[{move.from, std::uint32_t{move.mover}}] == 0) {
            set_free(traps_.place_of(move.from));
        }
    }

    void spread() {
        while (!pending_.empty()) {
            const std::size_t place = pending_.back();
            pending_.pop_back();
            for (std::size_t index = ends_[place]; index != ends_[place + 1]; ++index) {
                follow_back(*arrivals_[index]);
            }
        }
    }

    const Traps& traps_;
    /// The moves, by the places of their targets.
    std::vector<std::size_t> ends_;
    std::vector<const Layers::InnerMove*> arrivals_;
    /// By state and mover that guesses: the outcomes that are not known to be free.
    std::map<std::pair<StateId, std::uint32_t>, std::uint32_t> doubts_;
    std::vector<bool> is_free_;
    std::vector<std::size_t> pending_;
    /// By process.
    std::vector<Inbox> outboxes_;
};

void Traps::add(StateId state, std::uint32_t index, const Prospects& prospects) {
    Part& part = parts_[sharding_.job_of(state)];
    if (part.indices.empty()) {
        part.first_number = sharding_.number_of(state);
    }
    part.indices.push_back(index);
    if (index == part.entries.size()) {
        part.entries.push_back({state, prospects});
    }
}

std::size_t Traps::place_of(StateId state) const {
    const Part& part = parts_[sharding_.job_of(state)];
    return part.first_place + part.indices[sharding_.number_of(state) - part.first_number];
}

void Traps::forget_layer() {
    for (Part& part : parts_) {
        part.indices.clear();
        part.entries.clear();
    }
}

std::size_t Traps::bytes() const {
    std::size_t bytes = 0;
    for (const Part& part : parts_) {
        bytes += part.indices.capacity() * sizeof(part.indices[0]) +
                 part.entries.capacity() * sizeof(Entry);
    }
    return bytes;
}

/// A state that is taken again makes no new move, so only the edges from its first id count.
std::optional<Trap> Traps::find_among(std::span<const Entry> entries, std::span<const Edge> edges) {
    std::unordered_map<StateId, std::uint32_t> indices;
    for (const Entry& entry : entries) {
        indices.emplace(entry.state, indices.size());
    }
    encoder::Successors successors(entries.size());
    for (const Edge& edge : edges) {
        if (const auto from = indices.find(edge.from); from != indices.end()) {
            successors[from->second].push_back(indices.at(edge.to));
        }
    }
    const std::vector<std::uint32_t> components = encoder::strong_components(successors);
    // By index: the movers that can stay in its component.
    std::vector<boost::container::flat_set<std::uint32_t>> staying(entries.size());
    for (const Edge& edge : edges) {
        if (const auto from = indices.find(edge.from);
            from != indices.end() && components[from->second] == components[indices.at(edge.to)]) {
            staying[from->second].insert(edge.mover);
        }
    }
    std::vector<StateComponent> all(entries.size());
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
        const auto& [state, prospects] = entries[index];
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

std::optional<Trap> Traps::find(Moves moves) {
    std::size_t places = 0;
    for (Part& part : parts_) {
        part.first_place = std::exchange(places, places + part.entries.size());
    }
    const std::vector<bool> is_free = Liberator(*this, moves, places).run();
    std::vector<Entry> entries;
    std::vector<Edge> edges;
    for (std::size_t job = 0; job < parts_.size(); ++job) {
        const Part& part = parts_[job];
        const std::size_t earlier = entries.size();
        for (std::size_t index = 0; index < part.entries.size(); ++index) {
            if (!is_free[part.first_place + index]) {
                entries.push_back(part.entries[index]);
            }
        }
        if (entries.size() == earlier) {
            continue;
        }
        for (const Layers::InnerMove& move : moves[job]) {
            if (!is_free[part.first_place + move.to]) {
                edges.push_back({move.from, part.entries[move.to].state, move.mover});
            }
        }
    }
    entries = team_.gather(std::move(entries));
    return find_among(entries, team_.gather(std::move(edges)));
}

}  // namespace plait::search
