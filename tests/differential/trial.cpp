#include "tests/differential/trial.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "encoder/reductions.hpp"
#include "tests/differential/inputs.hpp"
#include "tests/differential/rc11/strong_programs.hpp"
#include "tests/differential/rc11/weak_shapes.hpp"

namespace plait::differential {
namespace {

constexpr int most_attempts = 30;

/// If any of the waiting features is allowed, each program has one.
Features draw_features(Dice& dice, Features allowed) {
    std::vector<Feature> waiting;
    std::ranges::copy_if(allowed, std::back_inserter(waiting), is_waiting);
    std::erase_if(allowed, is_waiting);
    const bool litmus_only =
        allowed.size() == static_cast<std::size_t>(Feature::polls) && dice.chance(8);
    const Features common{Feature::branches, Feature::spins, Feature::pointers, Feature::heap,
                          Feature::mutexes};
    const int wanted = dice.between(1, waiting.empty() ? 5 : 3);
    Features drawn;
    for (const Feature feature : allowed) {
        const int weight = common.contains(feature) ? 2 * wanted : wanted;
        if (is_litmus(feature) ? dice.chance(45)
                               : !litmus_only && dice.below(allowed.size()) < weight) {
            drawn.insert(feature);
        }
    }
    for (int count = waiting.empty() ? 0 : dice.between(1, 4); count > 0; --count) {
        drawn.insert(dice.pick(waiting));
    }
    return drawn;
}

/// The solver can prove a total only by trying all orders of the increments.
bool counts_too_far_for_sat(const Program& program) {
    constexpr Value most_rounds = 6;
    Value threads = 0;
    Value rounds = 1;
    for (const Function& function : program.functions) {
        for_each_statement(function.body, [&](const Statement& statement) {
            threads = std::max<Value>(threads, statement.handles);
            if (function.is_thread && statement.action == Action::count) {
                rounds = std::max(rounds, statement.value.value);
            }
        });
    }
    return threads * rounds > most_rounds;
}

std::vector<std::string> draw_options(Dice& dice, const Scope& scope, bool is_large) {
    std::vector<std::string> engines = scope.engines;
    if (is_large && std::ranges::count(engines, "sat") < std::ssize(engines)) {
        std::erase(engines, "sat");
    }
    std::vector<std::string> options{"--engine", dice.pick(engines)};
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
    if (switches.chance(20)) {
        options.insert(options.end(), {"--jobs", "2"});
    }
    return options;
}

void tolerate_some(Dice& dice, Program& program) {
    const int share = dice.pick({20, 50, 80});
    for (Function& function : program.functions) {
        for_each_statement(function.body, [&](Statement& statement) {
            statement.tolerated = domain_of(statement.action) == Domain::memory &&
                                  statement.action != Action::fence && dice.chance(share);
        });
    }
}

void vary(Dice& dice, const Scope& scope, Program& program) {
    if (scope.has_inputs) {
        add_inputs(dice, program);
    }
    if (scope.has_sections && scope.models.front() != Model::rc11) {
        add_sections(dice, program);
    }
    if (scope.tolerates) {
        tolerate_some(dice, program);
    }
}

/// SC and TSO, in this order.
using Pair = std::array<Trial, 2>;

void observe_less(Pair& trials, std::size_t most_outcomes) {
    while (trials.back().truth.outcomes.size() > most_outcomes) {
        for (Trial& trial : trials) {
            trial.program.observed.pop_back();
            std::set<Outcome> shorter;
            for (const Outcome& outcome : trial.truth.outcomes) {
                shorter.emplace(outcome.begin(), outcome.end() - 1);
            }
            trial.truth.outcomes = std::move(shorter);
        }
    }
}

/// Most random programs are dull: they have one outcome, or fail at once. So a seed makes several,
/// until one is close enough to what it set out to find.
std::optional<Pair> draw_pair(Dice& dice, const Scope& scope) {
    Style style{draw_features(dice, scope.features)};
    const bool hands_over = style.has_handover() && !style.waits();
    const bool wants_violation = dice.chance(hands_over ? 70 : style.waits() ? 40 : 25);
    // A total that no schedule changes is just what some reductions are for.
    const int wanted_outcomes = hands_over                          ? 1
                                : style.has_crew() || style.waits() ? dice.between(1, 3)
                                                                    : 3;
    // Races are the easiest violations to make, and would crowd out the others.
    const bool races =
        scope.tolerates || ((hands_over || dice.chance(wants_violation ? 45 : 60)) && scope.races);
    style.racy = scope.tolerates ? !hands_over : !races;
    style.overtaking = dice.chance(style.waits() ? 10 : 40);
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        style.careless = wants_violation && dice.chance(70);
        Program program = generate(dice, style);
        vary(dice, scope, program);
        const std::optional<Truth> sc = enumerate(program, Model::sc, races, scope.most_states);
        if (!sc) {
            continue;
        }
        // A deadlock would be a right answer even from a checker that misses the race.
        const bool hides_race =
            hands_over && sc->violations.size() > sc->violations.count("data-race");
        const int shortfall = (sc->violations.empty() == wants_violation || hides_race ? 4 : 0) +
                              std::max(0, wanted_outcomes - static_cast<int>(sc->outcomes.size()));
        if (shortfall > attempt / 3) {
            continue;
        }
        if (const auto tso = enumerate(program, Model::tso, races, 3 * scope.most_states)) {
            const bool is_large =
                sc->states > scope.most_states_for_sat || counts_too_far_for_sat(program);
            return Pair{
                Trial{program, Model::sc, races, draw_options(dice, scope, is_large), *sc},
                Trial{program, Model::tso, races, draw_options(dice, scope, is_large), *tso}};
        }
    }
    return std::nullopt;
}

/// Drops observations at random, since the last ones of a litmus test matter as much as the first.
void observe_less(Dice& dice, Trial& trial, std::size_t most_outcomes) {
    std::vector<Register>& observed = trial.program.observed;
    while (trial.truth.outcomes.size() > most_outcomes) {
        const int dropped = dice.below(observed.size());
        observed.erase(observed.begin() + dropped);
        std::set<Outcome> shorter;
        for (Outcome outcome : trial.truth.outcomes) {
            outcome.erase(outcome.begin() + dropped);
            shorter.insert(std::move(outcome));
        }
        trial.truth.outcomes = std::move(shorter);
    }
}

std::optional<Trial> draw_weak_shape(Dice& dice, const Scope& scope) {
    const bool races = scope.tolerates || (dice.chance(85) && scope.races);
    const bool wants_violation = dice.chance(22);
    const bool wants_weak_violation = wants_violation && dice.chance(70);
    for (int attempt = 0; attempt < 2 * most_attempts; ++attempt) {
        Program program = rc11::program_of(rc11::generate_litmus(dice));
        vary(dice, scope, program);
        const std::optional<Truth> truth =
            enumerate(program, Model::rc11, races, scope.most_states);
        const bool insists = attempt < 2 * most_attempts - 5;
        if (!truth || (insists && truth->violations.empty() == wants_violation)) {
            continue;
        }
        if (insists && wants_weak_violation) {
            const std::optional<Truth> sc = enumerate(program, Model::sc, races, scope.most_states);
            if (!sc || !sc->violations.empty()) {
                continue;
            }
        }
        return Trial{program, Model::rc11, races, {}, *truth};
    }
    return std::nullopt;
}

/// A program that was drawn for SC, made stronger if the enumerator cannot take it as it is.
std::optional<Trial> draw_for_rc11(Dice& dice, const Scope& scope) {
    const std::optional<Pair> pair = draw_pair(dice, scope);
    if (!pair) {
        return std::nullopt;
    }
    Trial trial = pair->front();
    trial.model = Model::rc11;
    const auto judge = [&] {
        return enumerate(trial.program, Model::rc11, trial.races, 3 * scope.most_states);
    };
    std::optional<Truth> truth = judge();
    if (!truth) {
        Program seq_cst = trial.program;
        rc11::make_seq_cst(seq_cst);
        if (rc11::is_strong(seq_cst) && dice.chance(30)) {
            trial.program = seq_cst;
        } else {
            rc11::add_fences(trial.program);
        }
        truth = judge();
    }
    if (!truth) {
        return std::nullopt;
    }
    truth->endless.add(trial.truth.endless);
    trial.truth = *truth;
    return trial;
}

std::vector<Trial> draw_weak_trials(Dice& dice, const Scope& scope) {
    std::optional<Trial> trial =
        scope.features.empty() ? draw_weak_shape(dice, scope) : draw_for_rc11(dice, scope);
    if (!trial) {
        return {};
    }
    observe_less(dice, *trial, scope.most_outcomes);
    if (trial->options.empty()) {
        trial->options = draw_options(dice, scope, false);
    }
    return {*trial};
}

std::vector<Trial> draw_strong_trials(Dice& dice, const Scope& scope) {
    std::vector<Trial> trials;
    if (std::optional<Pair> pair = draw_pair(dice, scope)) {
        observe_less(*pair, scope.most_outcomes);
        std::ranges::copy_if(*pair, std::back_inserter(trials), [&](const Trial& trial) {
            return std::ranges::count(scope.models, trial.model) != 0;
        });
    }
    return trials;
}

/// Every other engine is some method of the search.
bool has_solver(const Trial& trial) {
    return engine_of(trial) == "sat" || engine_of(trial) == "auto";
}

/// The trials of a seed share their C, so its inputs must suit them all.
void vary_inputs(const Dice& dice, const Scope& scope, std::vector<Trial>& trials) {
    const auto needs_search = [&](const Trial& trial) {
        return !has_solver(trial) || trial.truth.endless.changes ||
               trial.truth.states > scope.most_states_for_sat;
    };
    const auto lacks_classes = [](const Trial& trial) {
        return std::ranges::count(trial.options, "--no-input-classes") != 0;
    };
    const InputForm widest = std::ranges::none_of(trials, needs_search)    ? computed_input
                             : std::ranges::none_of(trials, lacks_classes) ? assumed_input
                                                                           : small_input;
    for (Trial& trial : trials) {
        Dice same = dice;
        widen_inputs(same, trial.program, widest);
    }
}

std::vector<Trial> for_every_engine(Dice& dice, const Scope& scope,
                                    const std::vector<Trial>& trials) {
    std::vector<Trial> all;
    for (const Trial& trial : trials) {
        for (const std::string& engine : std::set(scope.engines.begin(), scope.engines.end())) {
            all.emplace_back(trial).options = draw_options(dice, {.engines = {engine}}, false);
        }
    }
    return all;
}

}  // namespace

std::vector<Trial> draw_trials(std::uint64_t seed, const Scope& scope) {
    Dice dice(seed);
    std::vector<Trial> trials = scope.models.front() == Model::rc11
                                    ? draw_weak_trials(dice, scope)
                                    : draw_strong_trials(dice, scope);
    if (scope.every_engine) {
        trials = for_every_engine(dice, scope, trials);
    }
    vary_inputs(dice, scope, trials);
    for (Trial& trial : trials) {
        if (!scope.ignored.empty()) {
            trial.ignored = scope.ignored;
            trial.options.insert(trial.options.end(), {"--ignore", scope.ignored});
        }
    }
    return trials;
}

}  // namespace plait::differential
