#include "search/sleepers/counted_sleepers.hpp"

#include <deque>

namespace plait::search {

namespace {

/// The variable in which the step reads the cell, which it is made to do if it does not.
TermId read_of(Problem& problem, Step& step, CellId cell) {
    if (std::ranges::count(step.reads, cell, &Read::cell) == 0) {
        step.reads.push_back({cell, problem.fresh_variable(problem.cells[cell].width)});
    }
    return std::ranges::find(step.reads, cell, &Read::cell)->variable;
}

void count_in(Problem& problem, Step& step, SleepRole role, CellId wakeup_cell) {
    constexpr Bits minus_one = ~Bits{0};
    Terms& terms = problem.terms;
    const auto is_zero = [&](TermId term) { return terms.with(Operator::equal, term, 0); };
    const auto plus = [&](TermId term, Bits more) { return terms.with(Operator::add, term, more); };
    if (role.act == SleepRole::Act::awakes) {
        const TermId wakeups = read_of(problem, step, wakeup_cell);
        step.enabled = terms.negate(is_zero(wakeups));
        step.writes.push_back({wakeup_cell, plus(wakeups, minus_one)});
        return;
    }
    const TermId sleepers = read_of(problem, step, role.cell);
    const TermId wakeups = read_of(problem, step, wakeup_cell);
    const TermId has_any = terms.negate(is_zero(sleepers));
    Write& write = *std::ranges::find(step.writes, role.cell, &Write::cell);
    if (role.act == SleepRole::Act::falls_asleep) {
        write.value = plus(sleepers, 1);
        step.enabled = is_zero(wakeups);
    } else if (role.act == SleepRole::Act::wakes_one) {
        write = {role.cell, plus(sleepers, minus_one), has_any};
        step.writes.push_back({wakeup_cell, plus(wakeups, 1), has_any});
    } else {
        const TermId all = terms.resize(sleepers, terms.width(wakeups));
        step.writes.push_back({wakeup_cell, terms.binary(Operator::add, wakeups, all), has_any});
    }
}

void drop_idle_choices(Problem& problem) {
    std::vector<bool> is_needed(problem.terms.size());
    for_each_needed_term(
        problem, [](StepRef, TermId) { return false; }, [&](TermId id) { is_needed[id] = true; });
    for_each_step(problem, [&](StepRef, Step& step) {
        if (chooses_sleeper(problem, step) && !is_needed[step.parameters[0]]) {
            step.target = 1;
        }
    });
}

/// A thread that is only kept from falling asleep would pass for stuck in a new place.
bool has_known_waits(const Problem& problem) {
    return std::ranges::any_of(problem.threads, [](const std::vector<Step>& steps) {
        return std::ranges::any_of(steps, &Step::known_wait);
    });
}

std::uint32_t alternative_for(const Step& choice, ThreadId sleeper) {
    const std::vector<std::uint64_t>& named = choice.representatives;
    return named.empty()
               ? sleeper
               : static_cast<std::uint32_t>(std::ranges::find(named, sleeper) - named.begin());
}

}  // namespace

std::unique_ptr<const CountedSleepers> count_sleepers(const Problem& problem,
                                                      const Reductions& reductions) {
    if (!reductions.counted_sleepers || !reductions.transactions || problem.is_weak() ||
        has_store_buffers(problem.settings.model) || has_known_waits(problem)) {
        return nullptr;
    }
    SleepRoles roles = find_sleep_roles(problem);
    if (roles.empty()) {
        return nullptr;
    }
    auto counted = std::make_unique<CountedSleepers>(CountedSleepers{problem, std::move(roles)});
    Problem& result = counted->problem;
    std::map<CellId, CellId> wakeup_cells;
    for (const auto& [at, role] : counted->roles) {
        const auto [entry, is_new] = wakeup_cells.try_emplace(role.cell, result.cells.size());
        if (is_new) {
            result.cells.push_back({.kind = CellKind::hidden, .width = 32});
        }
        count_in(result, result.threads[at.thread][at.step], role, entry->second);
    }
    drop_idle_choices(result);
    return counted;
}

/// Wake-ups are taken in the order in which they were made. Those that are left may wake anybody.
std::vector<std::uint32_t> CountedSleepers::name_sleepers(
    const Problem& original, const std::vector<encoder::Move>& moves) const {
    std::vector<std::uint32_t> alternatives;
    std::vector<StepRef> choices;
    std::map<ThreadId, std::uint32_t> latest_choice;
    // By cell, for each wake-up: the choice of its signal, or `none` for a broadcast.
    std::map<CellId, std::deque<std::uint32_t>> wakeups;
    std::map<CellId, std::size_t> sleepers;
    for (const encoder::Move& move : moves) {
        if (chooses_sleeper(problem, problem[move.step])) {
            latest_choice[move.step.thread] = static_cast<std::uint32_t>(choices.size());
            choices.push_back(move.step);
            alternatives.push_back(static_cast<std::uint32_t>(move.values[0]));
        }
        const auto role = roles.find(move.step);
        if (role == roles.end()) {
            continue;
        }
        std::deque<std::uint32_t>& pending = wakeups[role->second.cell];
        std::size_t& asleep = sleepers[role->second.cell];
        switch (role->second.act) {
            case SleepRole::Act::falls_asleep: ++asleep; break;
            case SleepRole::Act::wakes_one:
                if (asleep != 0) {
                    --asleep;
                    pending.push_back(latest_choice.at(move.step.thread));
                }
                break;
            case SleepRole::Act::wakes_all:
                pending.insert(pending.end(), std::exchange(asleep, 0), none);
                break;
            case SleepRole::Act::awakes:
                if (const std::uint32_t choice = pending.at(0); choice != none) {
                    alternatives[choice] =
                        alternative_for(original[choices[choice]], move.step.thread);
                }
                pending.pop_front();
        }
    }
    return alternatives;
}

}  // namespace plait::search
