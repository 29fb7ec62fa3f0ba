#include "tests/differential/trial.hpp"

#include "encoder/reductions.hpp"

namespace plait::differential {
namespace {

constexpr int most_attempts = 30;
/// Each outcome costs plait at least one run.
constexpr std::size_t most_outcomes = 32;

Features draw_features(Dice& dice, const Features& allowed) {
    const bool litmus_only = allowed.size() == feature_names.size() && dice.chance(12);
    const int wanted = dice.between(2, 5);
    Features drawn;
    for (const Feature feature : allowed) {
        const bool is_litmus = feature <= Feature::plain;
        if (is_litmus ? dice.chance(45) : !litmus_only && dice.below(allowed.size()) < wanted) {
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

bool needs_buffers(const Trial& trial) {
    const std::optional<Truth> under_sc = enumerate(trial.program, Model::sc, false);
    return under_sc && under_sc->outcomes != trial.truth.outcomes;
}

}  // namespace

/// Most random programs are dull: they have one outcome, or fail at once. So a seed makes several,
/// until one is what it set out to find.
std::optional<Trial> draw_trial(std::uint64_t seed, const Scope& scope) {
    Dice dice(seed);
    Style style{draw_features(dice, scope.features)};
    const bool races = dice.chance(60) && scope.races;
    const bool wants_violation = dice.chance(22);
    const bool wants_buffers = dice.chance(60) && scope.model == Model::tso;
    style.racy = !races;
    const std::vector<std::string> options = draw_options(dice, scope);

    constexpr int perfect = 8 + 4 + 2 + 1;
    std::optional<Trial> best;
    int best_score = -1;
    for (int attempt = 0; attempt < most_attempts && best_score < perfect; ++attempt) {
        style.careless = wants_violation && dice.chance(70);
        Trial trial{generate(dice, style), scope.model, races, options, {}};
        std::optional<Truth> truth = enumerate(trial.program, scope.model, races, 12'000);
        if (!truth) {
            continue;
        }
        trial.truth = std::move(*truth);
        const std::size_t outcomes = trial.truth.outcomes.size();
        int score = (trial.truth.violations.empty() != wants_violation ? 8 : 0) +
                    (outcomes > 1 ? 4 : 0) + (outcomes > 2 ? 1 : 0);
        score += score > 8 && (!wants_buffers || needs_buffers(trial)) ? 2 : 0;
        if (score > best_score) {
            best_score = score;
            best = std::move(trial);
        }
    }
    if (best) {
        observe_less(*best);
    }
    return best;
}

}  // namespace plait::differential
