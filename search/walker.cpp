#include "search/walker.hpp"

#include <utility>
#include <vector>

namespace plait::search {

std::uint32_t Walker::random_below(std::size_t bound) {
    return static_cast<std::uint32_t>(Bits{runtime::mix(runtime::mix(1, ++draws_), 0)} * bound >>
                                      64);
}

void Walker::begin_walk() {
    Machine& machine = expander_.machine();
    machine.load(expander_.packer().pack_start(machine.first_local()));
    lag_odds_ = 1U << random_below(4);
    spending_odds_ = random_below(2) << random_below(5);
    // The thread that has moved mostly goes on, so that some get far ahead.
    patience_ = 1U << random_below(7);
    is_held_back_.assign(program_.classes.size(), false);
    for (std::uint32_t held = random_below(3); held > 0; --held) {
        is_held_back_[random_below(is_held_back_.size())] = true;
    }
    holding_moves_ = random_below(2 * longest_walk_);
}

const Outcome* Walker::choose(std::span<const Outcome> outcomes) {
    const bool may_lag = random_below(lag_odds_) == 0;
    const bool may_spend = spending_odds_ != 0 && random_below(spending_odds_) == 0;
    const Outcome* chosen = nullptr;
    std::uint32_t candidates = 0;
    for (const Outcome& outcome : outcomes) {
        if (outcome.result == Result::stutters || outcome.is_blurred) {
            continue;
        }
        if (outcome.result == Result::goal) {
            return &outcome;
        }
        if ((may_lag || !outcome.lags) && (may_spend || outcome.result != Result::spends) &&
            random_below(++candidates) == 0) {
            chosen = &outcome;
        }
    }
    return chosen;
}

const Outcome* Walker::try_group(const Group& group, Link& link) {
    Machine& machine = expander_.machine();
    const Local local = locals_[group.local];
    const bool commits_first = local.buffered != 0 && random_below(2 * lag_odds_) == 0;
    for (const bool commits : {commits_first, !commits_first}) {
        if (commits ? local.buffered == 0 : local.status != Status::running) {
            continue;
        }
        const std::span<const Outcome> outcomes =
            machine.outcomes(commits ? machine.commit(group.local) : machine.run(group.local));
        if (const Outcome* outcome = choose(outcomes)) {
            link = {.outcome = static_cast<std::uint32_t>(outcome - outcomes.data()),
                    .commits = commits,
                    .local = group.local};
            return outcome;
        }
    }
    return nullptr;
}

const Outcome* Walker::take_move(LocalId latest, Link& link) {
    const std::vector<Group>& groups = expander_.machine().state().groups;
    const auto same = std::ranges::find(groups, latest, &Group::local);
    const std::size_t first = same != groups.end() && random_below(patience_) != 0
                                  ? static_cast<std::size_t>(same - groups.begin())
                                  : random_below(groups.size());
    holding_moves_ -= holding_moves_ != 0;
    for (const bool is_held_back : {false, true}) {
        for (std::size_t tried = 0; tried < groups.size(); ++tried) {
            const Group& group = groups[(first + tried) % groups.size()];
            if (is_held_back !=
                (holding_moves_ != 0 && is_held_back_[locals_[group.local].class_id])) {
                continue;
            }
            if (const Outcome* outcome = try_group(group, link)) {
                return outcome;
            }
        }
    }
    return nullptr;
}

std::optional<ReachedGoal> Walker::walk() {
    constexpr std::size_t most_moves = 2000;
    Machine& machine = expander_.machine();
    begin_walk();
    LocalId latest = none;
    for (std::vector<Link> way; way.size() < most_moves;) {
        Link link;
        const Outcome* outcome = take_move(latest, link);
        if (outcome == nullptr) {
            break;
        }
        if (outcome->result == Result::goal) {
            if (!reached_.emplace(locals_[link.local].class_id, outcome->to).second) {
                break;
            }
            return ReachedGoal{
                .link = link, .step = outcome->to, .way = std::move(way), .is_walked = true};
        }
        way.push_back(link);
        longest_walk_ = std::max(longest_walk_, way.size());
        Change change = machine.change(link.local, *outcome);
        change.to = expander_.shifter().shift_own(change.to);
        machine.load(expander_.successor(*outcome, change));
        if (machine.has_lost_selection()) {
            break;
        }
        latest = change.to;
    }
    return std::nullopt;
}

}  // namespace plait::search
