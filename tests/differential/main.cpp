#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>

#include "drivers/files.hpp"
#include "tests/differential/checker.hpp"
#include "tests/differential/shrinker.hpp"

namespace plait::differential {
namespace {

struct Settings {
    Scope scope;
    std::string plait = PLAIT_EXECUTABLE;
    std::uint64_t first_seed = 1;
    std::uint64_t last_seed = 100;
    int jobs = 1;
    int timeout_seconds = 60;
    int shrink_budget = 150;
    std::filesystem::path out = "differential-out";
    std::vector<std::string> extra_options;
    bool print_only = false;
};

class Campaign {
public:
    explicit Campaign(const Settings& settings)
        : settings_(settings), next_seed_(settings.first_seed) {}

    bool run() {
        std::vector<std::future<void>> workers(settings_.jobs);
        for (std::future<void>& worker : workers) {
            worker = std::async(std::launch::async, [this] {
                for (std::uint64_t seed = 0; (seed = next_seed_++) <= settings_.last_seed;) {
                    try_seed(seed);
                }
            });
        }
        for (std::future<void>& worker : workers) {
            worker.get();
        }
        if (!settings_.print_only) {
            print_summary();
        }
        return disagreements_ == 0;
    }

private:
    Answer answer_to(const Trial& trial) const {
        return ask(settings_.plait, trial, settings_.timeout_seconds);
    }

    void try_seed(std::uint64_t seed) {
        std::optional<Trial> trial = draw_trial(seed, settings_.scope);
        if (!trial) {
            const std::scoped_lock lock(mutex_);
            ++skipped_;
            return;
        }
        std::ranges::copy(settings_.extra_options, std::back_inserter(trial->options));
        if (settings_.print_only) {
            fmt::print("{}", print_case(*trial, {}));
            return;
        }
        const Answer answer = answer_to(*trial);
        const std::optional<Disagreement> disagreement = compare(trial->truth, answer);
        if (disagreement) {
            keep(seed, *trial, *disagreement);
        }
        const std::scoped_lock lock(mutex_);
        ++answers_[answer.word];
        ++checked_;
        outcomes_ += answer.word == "verified" ? trial->truth.outcomes.size() : 0;
        disagreements_ += disagreement ? 1 : 0;
    }

    void keep(std::uint64_t seed, const Trial& trial, Disagreement disagreement) const {
        const std::filesystem::path file =
            settings_.out / fmt::format("{}_{}.c", name_of(trial.model), seed);
        fmt::print("{}: {} ({})\n", file.string(), disagreement.sort, disagreement.detail);
        std::fflush(stdout);
        const auto still_fails = [&](const Trial& smaller) {
            const std::optional<Disagreement> found = compare(smaller.truth, answer_to(smaller));
            const bool same = found && found->sort == disagreement.sort;
            if (same) {
                disagreement = *found;
            }
            return same;
        };
        const Trial smallest = shrink(trial, still_fails, settings_.shrink_budget);
        std::filesystem::create_directories(settings_.out);
        drivers::write_file(file, print_case(smallest, disagreement));
    }

    void print_summary() const {
        fmt::print("{} programs under {}:", checked_, name_of(settings_.scope.model));
        for (const auto& [word, count] : answers_) {
            fmt::print(" {} {} ({:.1f}%),", word, count, 100.0 * count / checked_);
        }
        fmt::print(" outcomes compared {}, seeds skipped {}, disagreements {}\n", outcomes_,
                   skipped_, disagreements_);
    }

    const Settings& settings_;
    std::atomic<std::uint64_t> next_seed_;
    std::mutex mutex_;
    std::map<std::string, int> answers_;
    int checked_ = 0;
    int skipped_ = 0;
    int disagreements_ = 0;
    std::size_t outcomes_ = 0;
};

Features features_named(const std::vector<std::string>& names) {
    Features features;
    for (std::size_t i = 0; i < feature_names.size(); ++i) {
        const auto feature = static_cast<Feature>(i);
        for (const std::string& name : names) {
            if (name == feature_names[i] || name == "all" ||
                (name == "litmus" && feature <= Feature::plain)) {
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

int run(int count, char** words) {
    Settings settings;
    std::string model = "sc";
    std::vector<std::string> features{"all"};
    std::vector<std::string> known{"all", "litmus"};
    known.insert(known.end(), feature_names.begin(), feature_names.end());

    CLI::App app("Compares plait with a brute-force oracle on generated programs");
    app.option_defaults()->always_capture_default();
    app.add_option("--model", model, "The memory model")->check(CLI::IsMember({"sc", "tso"}));
    app.add_option_function<std::string>(
        "--seeds", [&](const std::string& range) { parse_seeds(range, settings); },
        "A..B, one program each; 1..100 by default");
    app.add_option("--features", features, "What programs may use")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(known));
    app.add_option("--engines", settings.scope.engines, "The engines to draw from")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_flag_callback(
        "--no-races", [&] { settings.scope.races = false; }, "Never check for data races");
    app.add_option("--jobs", settings.jobs, "Programs at a time")->check(CLI::PositiveNumber);
    app.add_option("--timeout", settings.timeout_seconds, "Seconds for each check")
        ->check(CLI::PositiveNumber);
    app.add_option("--shrink", settings.shrink_budget, "Most checks to shrink a disagreement with")
        ->check(CLI::NonNegativeNumber);
    app.add_option("--out", settings.out, "Where disagreements go, as test cases");
    app.add_option("--plait", settings.plait, "The executable to test")->check(CLI::ExistingFile);
    app.add_flag("--print", settings.print_only, "Print the programs instead of checking them");
    app.add_option("options", settings.extra_options, "After --: more options for `plait check`");
    CLI11_PARSE(app, count, words);

    settings.scope.model = model == "sc" ? Model::sc : Model::tso;
    settings.scope.features = features_named(features);
    return Campaign(settings).run() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace plait::differential

int main(int count, char** words) {
    try {
        return plait::differential::run(count, words);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "{}\n", failure.what());
        return EXIT_FAILURE;
    }
}
