#include "drivers/orders/trials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/orders/patch.hpp"
#include "drivers/report/verdicts.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {

using runtime::Ending;

Trials::Trials(const Subject& subject, Watchdog& limits, std::string activity)
    : subject_(subject),
      limits_(limits),
      progress_(std::move(activity)),
      built_(build_tunable(subject.recipe, subject.compiler, limits)),
      runner_(built_.executable, limits) {}

bool Trials::was_reached(const frontend::KnobUse& use) const {
    const std::span<const std::uint64_t> counts =
        final_counts_ ? std::span(*final_counts_) : runner_.probe_counts();
    return std::ranges::any_of(
        use.probes, [&](unsigned probe) { return probe < counts.size() && counts[probe] != 0; });
}

bool Trials::was_reached(const frontend::Knob& knob) const {
    return std::ranges::any_of(knob.uses, [this](const frontend::KnobUse& use) {
        return !use.is_indirect && was_reached(use);
    });
}

void Trials::stop_counting() {
    const std::size_t used = built_.program.probes.size() + built_.program.sites.size();
    const std::span<const std::uint64_t> counts = runner_.probe_counts();
    final_counts_.emplace(counts.begin(), counts.begin() + std::min(used, counts.size()));
}

void Trials::add_failing_run(FailingRun run) {
    runs_.insert(runs_.begin(), std::move(run));
    survivors_.clear();
}

void Trials::forget_failures() {
    runs_.clear();
    failed_.clear();
}

void Trials::tune(const Tuning& tuning) {
    std::string variable = fmt::format("{}=", frontend::tuning_variable);
    for (const runtime::MemoryOrder order : tuning) {
        variable += static_cast<char>('0' + static_cast<int>(order));
    }
    runner_.restart_with(std::move(variable));
}

std::optional<std::string> Trials::known_failure(const Tuning& tuning) const {
    for (const auto& [stronger, violation] : failed_) {
        if (is_at_most(tuning, stronger)) {
            return violation;
        }
    }
    return std::nullopt;
}

std::optional<std::string> Trials::quick_failure(const Tuning& tuning) {
    if (std::optional<std::string> known = known_failure(tuning);
        known || survivors_.contains(tuning)) {
        return known;
    }
    tune(tuning);
    for (auto run = runs_.begin(); run != runs_.end(); ++run) {
        limits_.check();
        progress_.show({});
        if (const runtime::Trace trace = runner_.run(run->request);
            trace.outcome.ending == Ending::violation) {
            std::rotate(runs_.begin(), run, run + 1);
            failed_.push_back({tuning, signature_of(trace, built_.program.sites)});
            return failed_.back().violation;
        }
    }
    survivors_.insert(tuning);
    return std::nullopt;
}

Trial Trials::forecast(const Tuning& tuning, std::optional<double> most_seconds) {
    if (std::optional<std::string> violation = quick_failure(tuning)) {
        return {Trial::Outcome::fails, std::move(*violation)};
    }
    tune(tuning);
    return check(runner_, built_.program.sites, tuning, most_seconds);
}

Trial Trials::prove(const Tuning& tuning, std::optional<double> most_seconds) {
    if (std::optional<std::string> violation = known_failure(tuning)) {
        return {Trial::Outcome::fails, std::move(*violation)};
    }
    try {
        const BuiltProgram patched = build_patched(
            subject_.recipe, patched_texts(knobs().all, tuning), subject_.compiler, limits_);
        ProcessRunner runner(patched.executable, limits_);
        return check(runner, patched.program.sites, tuning, most_seconds);
    } catch (const Refusal& refusal) {
        return {Trial::Outcome::undecided, fmt::format("with the change, {}", refusal.what())};
    }
}

Trial Trials::check(Runner& runner, const frontend::SiteTable& sites, const Tuning& tuning,
                    std::optional<double> most_seconds) {
    ++count_;
    const Stopwatch stopwatch;
    std::string violation;
    ExplorationOptions options = subject_.options;
    options.keep_going = false;
    options.interrupted = [&] {
        progress_.show({});
        return !violation.empty() || limits_.expired() ||
               (most_seconds && stopwatch.seconds() > *most_seconds);
    };
    options.on_run = [&](const runtime::RunRequest& request, const runtime::Trace& trace, bool,
                         const ExplorationStats&) {
        if (trace.outcome.ending == Ending::violation && violation.empty()) {
            violation = signature_of(trace, sites);
            // Another build has other sites.
            if (&runner == &runner_) {
                add_failing_run(failing_run_of(request, trace));
            }
        }
    };
    const Exploration exploration = explore(runner, options);
    if (!violation.empty()) {
        failed_.push_back({tuning, violation});
        return {Trial::Outcome::fails, violation};
    }
    if (exploration.conclusion == Conclusion::interrupted) {
        limits_.check();
        return {Trial::Outcome::undecided, "the check took too long"};
    }
    if (exploration.conclusion == Conclusion::run_failed) {
        return {Trial::Outcome::undecided,
                fmt::format("a run could not go on: {}", exploration.outcome.message())};
    }
    Report report;
    report.settings = options.settings;
    conclude_search(exploration, sites, "", report);
    return report.is_proof()
               ? Trial{Trial::Outcome::verified}
               : Trial{Trial::Outcome::undecided,
                       fmt::format("the check of the changed program is {}: {}",
                                   name_of(report.verdict),
                                   report.reason.substr(0, report.reason.find('\n')))};
}

}  // namespace plait::drivers
