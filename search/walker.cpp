#include "search/walker.hpp"

#include <numeric>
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
    choose_precedence();
}

void Walker::choose_precedence() {
    constexpr std::uint32_t odds_of_an_order = 4;
    places_.assign(program_.classes.size(), 0);
    if (random_below(odds_of_an_order) != 0) {
        for (std::uint32_t held = random_below(3); held > 0; --held) {
            places_[random_below(places_.size())] = 1;
        }
        ordered_moves_ = random_below(2 * longest_walk_);
        return;
    }
    // The main thread stays first, so that all are created before any runs.
    std::iota(places_.begin(), places_.end(), 0);
    const std::span others = std::span(places_).subspan(1);
    if (const std::uint32_t kind = random_below(3); kind == 0) {
        std::ranges::reverse(others);
    } else if (kind == 1) {
        for (std::size_t left = others.size(); left > 1; --left) {
            std::swap(others[left - 1], others[random_below(left)]);
        }
    }
    ordered_moves_ = random_below(2) == 0 ? none : random_below(longest_walk_);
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
    ordered_moves_ -= ordered_moves_ != 0;
    turns_.clear();
    for (std::uint32_t turn = 0; turn < groups.size(); ++turn) {
        const ClassId class_id = locals_[groups[(first + turn) % groups.size()].local].class_id;
        turns_.emplace_back(ordered_moves_ != 0 ? places_[class_id] : 0, turn);
    }
    std::ranges::sort(turns_);
    for (const auto& [place, turn] : turns_) {
        if (const Outcome* outcome = try_group(groups[(first + turn) % groups.size()], link)) {
            return outcome;
        }
    }
    return nullptr;
}

template <class Move>
std::optional<ReachedGoal> Walker::go_on(std::vector<Link>& way, Move move) {
    // Cycles would let it go on for ever.
    const std::size_t most_moves = way.size() + 2000 + program_.problem.step_count() / 2;
    Machine& machine = expander_.machine();
    for (LocalId latest = none; way.size() < most_moves && !machine.has_lost_selection();) {
        Link link;
        const Outcome* outcome = move(latest, link);
        if (outcome == nullptr) {
            break;
        }
        if (outcome->result == Result::goal) {
            if (!reached_.emplace(locals_[link.local].class_id, outcome->to).second) {
                break;
            }
            return ReachedGoal{.link = link, .step = outcome->to, .way = way, .is_walked = true};
        }
        way.push_back(link);
        Change change = machine.change(link.local, *outcome);
        latest = change.to = expander_.shifter().shift_own(change.to);
        machine.load(expander_.successor(*outcome, change));
    }
    return std::nullopt;
}

std::optional<ReachedGoal> Walker::walk() {
    begin_walk();
    std::vector<Link> way;
    std::optional<ReachedGoal> reached =
        go_on(way, [this](LocalId latest, Link& link) { return take_move(latest, link); });
    longest_walk_ = std::max(longest_walk_, way.size());
    return reached;
}

const Outcome* Walker::try_class(ClassId class_id, LocalId preferred, Link& link) {
    const std::vector<Group>& groups = expander_.machine().state().groups;
    const bool has_preferred = std::ranges::count(groups, preferred, &Group::local) > 0;
    for (const Group& group : groups) {
        if (has_preferred ? group.local == preferred : locals_[group.local].class_id == class_id) {
            if (const Outcome* outcome = try_group(group, link)) {
                return outcome;
            }
        }
    }
    return nullptr;
}

std::vector<ReachedGoal> Walker::echo(const ReachedGoal& reached, std::uint64_t most_work) {
    const auto has_work_left = [this, end = expander_.work() + most_work] {
        return expander_.work() < end;
    };
    const ClassId finder = locals_[reached.link.local].class_id;
    reached_.emplace(finder, reached.step);
    begin_walk();
    spending_odds_ = 0;
    std::vector<ReachedGoal> echoes;
    const auto keep = [&](std::optional<ReachedGoal> echoed) {
        if (echoed) {
            echoes.push_back(std::move(*echoed));
        }
    };

    std::vector<Link> way;
    keep(go_on(way, [&, next = reached.way.begin()](LocalId, Link& link) mutable {
        const Outcome* outcome = nullptr;
        for (; outcome == nullptr && next != reached.way.end() && has_work_left(); ++next) {
            const ClassId class_id = locals_[next->local].class_id;
            outcome = class_id != finder ? try_class(class_id, next->local, link) : nullptr;
        }
        return outcome;
    }));
    const State state = expander_.machine().state();
    std::vector<Word> words;
    state.pack(words);
    const std::size_t first = random_below(state.groups.size());
    for (std::size_t tried = 0; tried < state.groups.size() && has_work_left(); ++tried) {
        const LocalId local = state.groups[(first + tried) % state.groups.size()].local;
        const ClassId class_id = locals_[local].class_id;
        constexpr std::uint32_t most_laps = 8;
        std::uint32_t laps = 0;
        std::vector<Link> longer = way;
        expander_.machine().load(words);
        keep(go_on(longer, [&](LocalId latest, Link& link) {
            const Outcome* outcome =
                has_work_left() ? try_class(class_id, latest != none ? latest : local, link)
                                : nullptr;
            // Alone, a thread that waits in a cycle may do so for good.
            return outcome != nullptr && (laps += outcome->laps) <= most_laps ? outcome : nullptr;
        }));
    }
    return echoes;
}

}  // namespace plait::search
