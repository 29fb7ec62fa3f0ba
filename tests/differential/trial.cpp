#include "tests/differential/trial.hpp"

#include <algorithm>

#include "encoder/reductions.hpp"

namespace plait::differential {
namespace {

constexpr int most_attempts = 20;
constexpr int full_interest = 7;
constexpr std::size_t most_states = 12'000;
/// Each outcome costs plait at least one run.
constexpr std::size_t most_outcomes = 32;

Features draw_features(Dice& dice, const Features& allowed) {
    const bool litmus_only = allowed.size() == feature_names.size() && dice.chance(8);
    const Features common{Feature::branches, Feature::spins, Feature::pointers, Feature::heap,
                          Feature::mutexes};
    const int wanted = dice.between(1, 4);
    Features drawn;
    for (const Feature feature : allowed) {
        const bool is_litmus = feature <= Feature::plain;
        const int weight = common.contains(feature) ? 2 * wanted : wanted;
        if (is_litmus ? dice.chance(45) : !litmus_only && dice.below(allowed.size()) < weight) {
            drawn.insert(feature);
        }
    }
    return drawn;
}

std::vector<std::string> draw_options(Dice& dice, const Scope& scope) {
    std::vector<std::string> options{"--engine", dice.pick(scope.engines)};
    if (dice.chance(85)) {
        options.emplace_back("--no-warmup");
    }
    const int share_off = dice.pick({0, 0, 20, 50});
    // Dice of their own, so that a new reduction does not change every seed's program.
    Dice switches(dice.below(1U << 30));
    for (const encoder::ReductionSwitch& reduction : encoder::reduction_switches) {
        if (switches.chance(share_off)) {
            options.push_back("--no-" + std::string(reduction.name));
        }
    }
    return options;
}

void observe_less(Trial& trial) {
    while (trial.truth.outcomes.size() > most_outcomes) {
        trial.program.observed.pop_back();
        std::set<Outcome> shorter;
        for (const Outcome& outcome : trial.truth.outcomes) {
            shorter.emplace(outcome.begin(), outcome.end() - 1);
        }
        trial.truth.outcomes = std::move(shorter);
    }
}

/// Up to `full_interest`.
int interest_of(const Truth& truth, bool wants_violation) {
    return (truth.violations.empty() != wants_violation ? 4 : 0) +
           static_cast<int>(std::min<std::size_t>(truth.outcomes.size(), 3));
}

}  // namespace

/// Most random programs are dull: they have one outcome, or fail at once. So a seed makes several,
/// until one is close enough to what it set out to find.
std::optional<Trial> draw_trial(std::uint64_t seed, const Scope& scope) {
    Dice dice(seed);
    Style style{draw_features(dice, scope.features)};
    const bool wants_violation = dice.chance(25);
    // Races are the easiest violations to make, and would crowd out the others.
    const bool races = dice.chance(wants_violation ? 45 : 60) && scope.races;
    style.racy = !races;
    style.overtaking = dice.chance(60) && scope.model == Model::tso;
    const std::vector<std::string> options = draw_options(dice, scope);

    std::optional<Trial> best;
    int best_interest = -1;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        style.careless = wants_violation && dice.chance(70);
        Program program = generate(dice, style);
        const std::optional<Truth> truth = enumerate(program, scope.model, races, most_states);
        if (truth && interest_of(*truth, wants_violation) > best_interest) {
            best_interest = interest_of(*truth, wants_violation);
            best = Trial{std::move(program), scope.model, races, options, *truth};
        }
        if (best_interest + attempt / 4 >= full_interest) {
            break;
        }
    }
    if (best) {
        observe_less(*best);
    }
    return best;
}

}  // namespace plait::differential
