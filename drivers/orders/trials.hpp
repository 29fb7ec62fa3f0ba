#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drivers/compile/build.hpp"
#include "drivers/explore/exploration.hpp"
#include "drivers/explore/process_runner.hpp"
#include "drivers/orders/failing_run.hpp"
#include "drivers/orders/tuning.hpp"
#include "drivers/report/progress.hpp"

namespace plait::drivers {

/// A program, and how it is checked.
struct Subject {
    const Recipe& recipe;
    const std::string& compiler;
    const ExplorationOptions& options;
};

struct Trial {
    enum class Outcome : std::uint8_t { verified, fails, undecided };

    Outcome outcome = Outcome::undecided;
    /// The violation, or why it is undecided.
    std::string reason = {};

    bool is_verified() const { return outcome == Outcome::verified; }
};

/// Checks the program under other memory orders than its own, and remembers what failed. Whatever
/// takes time throws `Interrupted` at the limits.
class Trials {
public:
    Trials(const Subject& subject, Watchdog& limits, std::string activity);

    const frontend::Knobs& knobs() const { return built_.program.knobs; }
    /// By any run so far.
    bool was_reached(const frontend::KnobUse& use) const;
    bool was_reached(const frontend::Knob& knob) const;
    /// Later runs do not count for that.
    void stop_counting();
    Effort effort() const { return {count_, stopwatch_.seconds()}; }

    /// A run of the program as it is written.
    void add_failing_run(FailingRun run);

    /// The violation of a tuning at least as strong, if one has failed.
    std::optional<std::string> known_failure(const Tuning& tuning) const;
    /// The same, or else that of a run which has failed under another tuning and does so again.
    std::optional<std::string> quick_failure(const Tuning& tuning);

    /// Checks the tunable program, which takes no build.
    Trial forecast(const Tuning& tuning, std::optional<double> most_seconds);
    /// Builds and checks the rewritten source. Only this proves anything.
    Trial prove(const Tuning& tuning, std::optional<double> most_seconds);

    /// Drops what the tunable program has shown.
    void forget_failures();

private:
    struct FailedTuning {
        Tuning tuning;
        std::string violation;
    };

    void tune(const Tuning& tuning);
    Trial check(Runner& runner, const frontend::SiteTable& sites, const Tuning& tuning,
                std::optional<double> most_seconds);

    Subject subject_;
    Watchdog& limits_;
    Stopwatch stopwatch_;
    Progress progress_;
    BuiltProgram built_;
    ProcessRunner runner_;
    /// The one that failed last comes first.
    std::vector<FailingRun> runs_;
    std::vector<FailedTuning> failed_;
    /// Those under which none of `runs_` fails.
    std::set<Tuning> survivors_;
    std::optional<std::vector<std::uint64_t>> final_counts_;
    std::uint64_t count_ = 0;
};

}  // namespace plait::drivers
