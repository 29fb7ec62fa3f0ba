#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "drivers/mpi/mpi_cluster.hpp"
#include "drivers/system/files.hpp"
#include "tests/differential/checker.hpp"
#include "tests/differential/shrinker.hpp"

namespace plait::differential {
namespace {

struct Settings {
    Scope scope;
    std::uint64_t first_seed = 1;
    std::uint64_t last_seed = 100;
    std::size_t batch_size = 20;
    Means means;
    double slow_seconds = 3;
    int shrink_budget = 150;
    std::filesystem::path out = "differential-out";
    std::vector<std::string> extra_options;
    bool print_only = false;
    bool stops_at_first = false;
};

/// The results under one model, and perhaps one engine.
struct Tally {
    std::map<std::string, int> answers;
    int programs = 0;
    /// Those with a loop that is more than a wait, and those of them whose states have no end.
    int restless = 0;
    int infinite = 0;
    int disagreements = 0;
    std::size_t outcomes = 0;
    double seconds = 0;
};

class Campaign {
public:
    explicit Campaign(const Settings& settings) : settings_(settings) {}

    bool run() {
        for (std::uint64_t seed = settings_.first_seed; seed <= settings_.last_seed; ++seed) {
            draw(seed);
            const std::uint64_t done = seed - settings_.first_seed + 1;
            const bool is_last = seed == settings_.last_seed;
            if (subjects_.size() == settings_.batch_size || is_last ||
                done % seeds_per_summary == 0) {
                check_batch();
            }
            const bool stops = settings_.stops_at_first && !agrees_;
            if (!settings_.print_only && (done % seeds_per_summary == 0 || is_last || stops)) {
                print_summary(seed);
            }
            if (stops) {
                break;
            }
        }
        return agrees_;
    }

private:
    static constexpr std::uint64_t seeds_per_summary = 200;

    void draw(std::uint64_t seed) {
        std::vector<Trial> trials = draw_trials(seed, settings_.scope);
        for (Trial& trial : trials) {
            std::ranges::copy(settings_.extra_options, std::back_inserter(trial.options));
            if (settings_.print_only) {
                fmt::print("{}", print_case(trial, {}));
            }
        }
        if (!trials.empty() && !settings_.print_only) {
            seeds_.push_back(seed);
            subjects_.push_back({std::move(trials)});
        }
    }

    void check_batch() {
        if (subjects_.empty()) {
            return;
        }
        ask(subjects_, settings_.means);
        for (std::size_t i = 0; i < subjects_.size(); ++i) {
            for (std::size_t j = 0; j < subjects_[i].trials.size(); ++j) {
                judge(seeds_[i], subjects_[i].trials[j], subjects_[i].answers[j]);
            }
        }
        seeds_.clear();
        subjects_.clear();
    }

    std::string label_of(const Trial& trial) const {
        const std::string model = name_of(trial.model);
        return settings_.scope.every_engine ? model + "-" + engine_of(trial) : model;
    }

    void judge(std::uint64_t seed, const Trial& trial, const Answer& answer) {
        Tally& tally = tallies_[label_of(trial)];
        ++tally.programs;
        tally.restless += trial.truth.endless.changes ? 1 : 0;
        tally.infinite += trial.truth.endless.grows ? 1 : 0;
        ++tally.answers[answer.word];
        tally.outcomes += answer.word == "verified" ? trial.truth.outcomes.size() : 0;
        tally.seconds += answer.seconds;
        if (answer.seconds > settings_.slow_seconds) {
            fmt::print("seed {} under {} is slow: {:.3f} s for {} states and {} outcomes with {}\n",
                       seed, label_of(trial), answer.seconds, trial.truth.states,
                       trial.truth.outcomes.size(), fmt::join(flags_of(trial), " "));
        }
        if (const std::optional<Disagreement> disagreement = compare(trial, answer)) {
            agrees_ = false;
            ++tally.disagreements;
            fmt::print("seed {} under {} disagrees: {} ({})\n", seed, label_of(trial),
                       disagreement->sort, disagreement->detail);
            keep(seed, trial, *disagreement);
        }
    }

    void keep(std::uint64_t seed, Trial trial, Disagreement disagreement) const {
        const auto disagreement_on = [&](const Trial& other) {
            return compare(other, ask(other, settings_.means));
        };
        const auto still_fails = [&](const Trial& smaller) {
            const std::optional<Disagreement> found = disagreement_on(smaller);
            const bool same = found && found->sort == disagreement.sort;
            if (same) {
                disagreement = *found;
            }
            return same;
        };
        if (settings_.shrink_budget > 0) {
            // By itself the program has no branches for the outcomes of the other model.
            if (const std::optional<Disagreement> alone = disagreement_on(trial)) {
                disagreement = *alone;
                trial = shrink(trial, still_fails, settings_.shrink_budget);
            } else {
                disagreement.detail += "; only in its batch";
            }
        }
        std::filesystem::create_directories(settings_.out);
        drivers::write_file(settings_.out / fmt::format("{}_{}.c", label_of(trial), seed),
                            print_case(trial, disagreement));
    }

    void print_summary(std::uint64_t last_seed) const {
        for (const auto& [label, tally] : tallies_) {
            fmt::print("seeds {}..{} under {}: {} programs, {} disagreements;",
                       settings_.first_seed, last_seed, label, tally.programs, tally.disagreements);
            for (const auto& [word, count] : tally.answers) {
                fmt::print(" {} {},", word, count);
            }
            fmt::print(
                " with cycles {}, infinite {}, outcomes compared {}, checking took {:.1f} s\n",
                tally.restless, tally.infinite, tally.outcomes, tally.seconds);
        }
    }

    const Settings& settings_;
    /// The batch.
    std::vector<std::uint64_t> seeds_;
    std::vector<Subject> subjects_;
    std::map<std::string, Tally> tallies_;
    bool agrees_ = true;
};

/// plait cannot prove the loops of `leftovers`, so they have to be asked for by name.
std::string_view group_of(Feature feature) {
    if (feature == Feature::leftovers) {
        return {};
    }
    return is_waiting(feature) ? "waiting" : "all";
}

Features features_named(const std::vector<std::string>& names) {
    Features features;
    for (std::size_t i = 0; i < feature_names.size(); ++i) {
        const auto feature = static_cast<Feature>(i);
        for (const std::string& name : names) {
            if (name == feature_names[i] || name == group_of(feature) ||
                (name == "litmus" && is_litmus(feature))) {
                features.insert(feature);
            }
        }
    }
    return features;
}

void parse_seeds(const std::string& range, Settings& settings) {
    const std::size_t dots = range.find("..");
    const std::string last = dots == std::string::npos ? range : range.substr(dots + 2);
    if (!CLI::detail::lexical_cast(range.substr(0, dots), settings.first_seed) ||
        !CLI::detail::lexical_cast(last, settings.last_seed) ||
        settings.first_seed > settings.last_seed) {
        throw CLI::ValidationError("--seeds", "give one seed, or a range such as 1..100");
    }
}

/// Also fails if some rank has had no part in the search.
bool run_on_ranks(Settings settings) {
    drivers::Watchdog watchdog;
    drivers::MpiCluster cluster;
    cluster.join(watchdog, std::nullopt);
    settings.means.team = cluster.team();
    if (settings.means.team == nullptr) {
        throw std::invalid_argument("--ranks needs mpirun, and two ranks or more");
    }
    const bool agrees = Campaign(settings).run();
    cluster.dismiss();
    std::vector<std::uint64_t> states;
    std::ranges::transform(cluster.team()->tallies(), std::back_inserter(states),
                           &search::Tally::states);
    fmt::print("states by rank: {}\n", fmt::join(states, ", "));
    return agrees && std::ranges::min(states) > 0;
}

int run(int count, char** words) {
    Settings settings;
    std::string model = "both";
    std::vector<std::string> features;
    std::vector<std::string> known{"all", "litmus", "waiting"};
    known.insert(known.end(), feature_names.begin(), feature_names.end());

    CLI::App app("Compares plait with a brute-force oracle on generated programs");
    app.option_defaults()->always_capture_default();
    app.add_option("--model", model, "The memory model; `both` is sc and tso")
        ->check(CLI::IsMember({"sc", "tso", "both", "rc11"}));
    app.add_option_function<std::string>(
        "--seeds", [&](const std::string& range) { parse_seeds(range, settings); },
        "A..B, one program each; 1..100 by default");
    app.add_option("--features", features,
                   "What programs may use; by default `all`, or under rc11 its own programs")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(known));
    app.add_option("--engines", settings.scope.engines, "The engines to draw from")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_flag("--every-engine", settings.scope.every_engine,
                 "Check each program with each of them");
    app.add_flag_callback(
        "--no-races", [&] { settings.scope.races = false; }, "Never check for data races");
    app.add_flag("--tolerances", settings.scope.tolerates, "Tolerate the races of some accesses");
    app.add_flag("--inputs", settings.scope.has_inputs, "Give the programs small inputs");
    app.add_flag("--sections", settings.scope.has_sections,
                 "Give them atomic sections, under SC and TSO");
    app.add_option("--ignore", settings.scope.ignored, "Ignore this kind of violation")
        ->check(CLI::IsMember({"deadlock", "livelock"}));
    app.add_option("--states", settings.scope.most_states, "Most states of a program under SC");
    app.add_option("--sat-states", settings.scope.most_states_for_sat,
                   "Most states for which `sat` is drawn from several engines");
    app.add_option("--outcomes", settings.scope.most_outcomes, "Most outcomes that are told apart")
        ->check(CLI::PositiveNumber);
    app.add_option("--slow", settings.slow_seconds, "Name the checks that take more CPU seconds");
    app.add_option("--batch", settings.batch_size, "Programs that are built together")
        ->check(CLI::PositiveNumber);
    app.add_flag("--stop", settings.stops_at_first, "Stop after the first batch that disagrees");
    app.add_option("--timeout", settings.means.timeout_seconds, "Seconds for each check")
        ->check(CLI::PositiveNumber);
    app.add_option("--shrink", settings.shrink_budget, "Most checks to shrink a disagreement with")
        ->check(CLI::NonNegativeNumber);
    app.add_option("--out", settings.out, "Where disagreements go, as test cases");
    app.add_flag("--print", settings.print_only, "Print the programs instead of checking them");
    bool uses_ranks = false;
    app.add_flag("--ranks", uses_ranks, "Share each check among the ranks that mpirun has started");
    app.add_option("options", settings.extra_options, "After --: more options for `plait check`");
    CLI11_PARSE(app, count, words);

    if (model != "both") {
        settings.scope.models = {model == "sc"    ? Model::sc
                                 : model == "tso" ? Model::tso
                                                  : Model::rc11};
    }
    if (features.empty() && model != "rc11") {
        features = {"all"};
    }
    settings.scope.features = features_named(features);
    const bool agrees = uses_ranks ? run_on_ranks(settings) : Campaign(settings).run();
    return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace plait::differential

int main(int count, char** words) {
    // A run that is stopped should still tell how far it got.
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    // Both engines trust the problem, so it is validated after each pass.
    setenv("PLAIT_VALIDATE", "1", 1);
    try {
        return plait::differential::run(count, words);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "{}\n", failure.what());
        return EXIT_FAILURE;
    }
}
