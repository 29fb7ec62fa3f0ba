#include "search/weak/walker.hpp"

#include <utility>
#include <vector>

namespace plait::search {

std::uint32_t Walker::random_below(std::size_t bound) {
    return static_cast<std::uint32_t>(Bits{runtime::mix(runtime::mix(1, ++draws_), 0)} * bound >>
                                      64);
}

const Outcome* Walker::choose(std::span<const Outcome> outcomes) {
    const bool may_lag = random_below(lag_odds_) == 0;
    const Outcome* chosen = nullptr;
    std::uint32_t candidates = 0;
    for (const Outcome& outcome : outcomes) {
        if (outcome.result == Result::stutters || outcome.is_blurred) {
            continue;
        }
        if (outcome.result == Result::goal) {
            return &outcome;
        }
        if ((may_lag || !outcome.lags) && random_below(++candidates) == 0) {
            chosen = &outcome;
        }
    }
    return chosen;
}

std::optional<ReachedGoal> Walker::walk() {
    constexpr std::size_t most_moves = 2000;
    Machine& machine = expander_.machine();
    machine.load(expander_.packer().pack_start(machine.first_local()));
    lag_odds_ = 1U << random_below(4);
    // The thread that has moved mostly goes on, so that some get far ahead.
    const std::uint32_t patience = 1U << random_below(4);
    LocalId latest = none;
    for (std::vector<Link> way; way.size() < most_moves;) {
        const std::vector<Group>& groups = machine.state().groups;
        const auto same = std::ranges::find(groups, latest, &Group::local);
        const std::size_t first = same != groups.end() && random_below(patience) != 0
                                      ? static_cast<std::size_t>(same - groups.begin())
                                      : random_below(groups.size());
        const Outcome* outcome = nullptr;
        for (std::size_t tried = 0; outcome == nullptr; ++tried) {
            if (tried == groups.size()) {
                return std::nullopt;
            }
            latest = groups[(first + tried) % groups.size()].local;
            if (locals_[latest].status != Status::running) {
                continue;
            }
            const std::span<const Outcome> outcomes = machine.outcomes(machine.run(latest));
            if (outcome = choose(outcomes); outcome != nullptr) {
                way.push_back({.local = latest,
                               .outcome = static_cast<std::uint32_t>(outcome - outcomes.data())});
            }
        }
        if (outcome->result == Result::goal) {
            const Link last = way.back();
            way.pop_back();
            return reached_.emplace(locals_[latest].class_id, outcome->to).second
                       ? std::optional(
                             ReachedGoal{.link = last, .step = outcome->to, .walk = std::move(way)})
                       : std::nullopt;
        }
        Change change = machine.change(latest, *outcome);
        change.to = expander_.shifter().shift_own(change.to);
        machine.load(expander_.successor(*outcome, change));
        latest = change.to;
    }
    return std::nullopt;
}

}  // namespace plait::search
