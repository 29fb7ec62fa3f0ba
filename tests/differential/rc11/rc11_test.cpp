#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>

#include "tests/differential/comparison.hpp"
#include "tests/differential/rc11/catalogue.hpp"
#include "tests/differential/rc11/enumerator.hpp"
#include "tests/differential/rc11/litmus.hpp"
#include "tests/differential/rc11/strong_programs.hpp"

namespace plait::differential::rc11 {
namespace {

Truth litmus_truth(std::string_view text, bool races = true) {
    return enumerate(program_of(parse_litmus(text)), races).value();
}

std::vector<Trial> weak_trials(std::uint64_t last_seed, const Features& features = {}) {
    std::vector<Trial> trials;
    for (std::uint64_t seed = 1; seed <= last_seed; ++seed) {
        std::ranges::copy(draw_trials(seed, {.models = {Model::rc11}, .features = features}),
                          std::back_inserter(trials));
    }
    return trials;
}

TEST(Rc11, LitmusTests) {
    for (const Classic& classic : catalogue()) {
        const Truth truth = litmus_truth(classic.text);
        std::set<std::string> behaviours = truth.violations;
        for (const Outcome& outcome : truth.outcomes) {
            behaviours.insert(fmt::to_string(fmt::join(outcome, "")));
        }
        EXPECT_EQ(behaviours.contains(std::string(classic.behaviour)), classic.is_allowed)
            << classic.name;
        if (std::isdigit(classic.behaviour.front()) != 0) {
            EXPECT_TRUE(truth.violations.empty()) << classic.name;
            EXPECT_EQ(truth.outcomes.begin()->size(), classic.behaviour.size()) << classic.name;
        }
    }
}

TEST(Rc11, BuildsEachGraphOnce) {
    EXPECT_EQ(litmus_truth("Wx1 Ry | Wy1 Rx").states, 4U);
    EXPECT_EQ(litmus_truth("Rx Wy1 | Ry Wx1").states, 3U);
    EXPECT_EQ(litmus_truth("Wx1 | Wx1 | Wx1 | Rx").states, 6U * 4U);
    EXPECT_EQ(litmus_truth("Ax1 Ax1 | Ax1 Ax1").states, 6U);
    EXPECT_EQ(litmus_truth("Wx1.sc | Rx.sc Ry.sc | Ry.sc Rx.sc | Wy1.sc").states, 15U);
}

TEST(Rc11, PlainAccessesAreCoherentButDoNotSynchronise) {
    EXPECT_FALSE(litmus_truth("Wx1.na | Rx.na Rx.na", false).outcomes.contains({1, 0}));
    EXPECT_TRUE(litmus_truth("Wx1 F.rel Wy1.na | Ry F.acq Rx", false).outcomes.contains({1, 0}));
}

/// The state search shares only the meaning of a thread's own steps with the enumerator.
TEST(Rc11, AgreesWithTheStateSearch) {
    std::vector<Trial> trials = weak_trials(150);
    std::ranges::copy(weak_trials(60, {Feature::updates, Feature::fences, Feature::branches,
                                       Feature::spins, Feature::mutexes, Feature::semaphores,
                                       Feature::rwlocks, Feature::once, Feature::heap}),
                      std::back_inserter(trials));
    int compared = 0;
    for (const Trial& trial : trials) {
        const std::string text = print_case(trial, {});
        if (const auto tso = differential::enumerate(trial.program, Model::tso, false)) {
            EXPECT_TRUE(!trial.truth.violations.empty() ||
                        (tso->violations.empty() &&
                         std::ranges::includes(trial.truth.outcomes, tso->outcomes)))
                << text;
        }
        for (void (*strengthen)(Program&) : {make_seq_cst, add_fences}) {
            Program strong = trial.program;
            strengthen(strong);
            const auto weak = enumerate(strong, true);
            const auto sc = differential::enumerate(strong, Model::sc, true);
            if (!is_strong(strong) || !weak || !sc || sc->arguable.contains("data-race")) {
                continue;
            }
            ++compared;
            EXPECT_EQ(weak->violations.contains("data-race"), sc->violations.contains("data-race"))
                << text;
            if (!sc->violations.contains("data-race")) {
                EXPECT_EQ(weak->violations, sc->violations) << text;
                EXPECT_EQ(weak->outcomes, sc->outcomes) << text;
            }
        }
    }
    EXPECT_GT(compared, std::ssize(trials));
}

/// A checker with the flaw would give a wrong answer for one of the seeds that CTest runs.
TEST(Rc11, ProgramsShowEachFlaw) {
    const std::vector<Trial> trials = weak_trials(RC11_SEEDS);
    for (std::size_t flaw = 1; flaw < flaw_names.size(); ++flaw) {
        EXPECT_TRUE(std::ranges::any_of(trials, [&](const Trial& trial) {
            const Truth& right = trial.truth;
            const auto wrong = enumerate(trial.program, trial.races, {}, static_cast<Flaw>(flaw));
            return wrong && (right.violations.empty()
                                 ? !wrong->violations.empty() || wrong->outcomes != right.outcomes
                                 : wrong->violations.empty());
        })) << flaw_names[flaw];
    }
}

}  // namespace
}  // namespace plait::differential::rc11
