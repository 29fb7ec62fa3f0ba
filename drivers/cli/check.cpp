#include <fmt/format.h>

#include <algorithm>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/supervisor.hpp"
#include "drivers/compile/build.hpp"
#include "drivers/explore/exploration.hpp"
#include "drivers/explore/process_runner.hpp"
#include "drivers/findings/comparison.hpp"
#include "drivers/findings/distinct_failures.hpp"
#include "drivers/findings/smallest_history.hpp"
#include "drivers/orders/repair.hpp"
#include "drivers/orders/weakening.hpp"
#include "drivers/report/advice.hpp"
#include "drivers/report/certificate.hpp"
#include "drivers/report/graphviz.hpp"
#include "drivers/report/progress.hpp"
#include "drivers/report/unchecked_orders.hpp"
#include "drivers/report/verdicts.hpp"
#include "drivers/schedules/schedule_export.hpp"
#include "drivers/system/console.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/scoped_timer.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

using runtime::Ending;

/// Collects what each run prints.
class OutputCollector : public Runner {
public:
    OutputCollector(Runner& runner, std::set<std::string>& outputs)
        : runner_(runner), outputs_(outputs) {}

    runtime::Trace run(const runtime::RunRequest& request) override {
        return collect(runner_.run(detailed(request)));
    }
    runtime::Trace run_in_series(const runtime::RunRequest& request) override {
        return collect(runner_.run_in_series(detailed(request)));
    }
    void end_series() override { runner_.end_series(); }

private:
    static runtime::RunRequest detailed(runtime::RunRequest request) {
        request.detailed = true;
        return request;
    }

    runtime::Trace collect(const runtime::Trace& trace) {
        outputs_.emplace(trace.output.begin(), trace.output.end());
        return trace;
    }

    Runner& runner_;
    std::set<std::string>& outputs_;
};

Recipe recipe_to_check(const Options& options, Watchdog& watchdog, Report& report) {
    const ScopedTimer timer(report.stats.instrumenting_seconds);
    Recipe recipe = recipe_of(options);
    recipe.keeps_idle_values = !options.exploration.reductions.idle_values;
    return without_unused_members(std::move(recipe), watchdog);
}

class Check {
public:
    Check(const Options& options, const std::string& self, Watchdog& watchdog, Report& report)
        : options_(options),
          self_(self),
          watchdog_(watchdog),
          limits_(watchdog),
          report_(report),
          recipe_(recipe_to_check(options, watchdog, report)),
          built_(build(recipe_, options.compiler, watchdog, report, options.coverage)) {}

    void run() {
        if (options_.show_output || !options_.saved_output.empty()) {
            show_output();
        }
        ProcessRunner runner(built_.executable, watchdog_,
                             options_.coverage ? 1 : options_.exploration.jobs);
        const Exploration exploration = search(runner);
        if (exploration.schedule || !exploration.failures.empty()) {
            // What has been found is still reported after one signal.
            Watchdog::forget_signal();
        }
        if (exploration.failures.empty()) {
            conclude(exploration, runner, report_);
        } else {
            list_failures(exploration, runner);
        }
        if (options_.repair && std::ranges::any_of(report_.violations, &Finding::may_need_orders)) {
            repair();
        }
        if (options_.command == Command::relax && report_.is_proof()) {
            find_weakening(subject(), watchdog_, report_);
        }
        if (!options_.certificate_folder.empty()) {
            certify();
        }
        if (options_.export_schedules && report_.verdict != Verdict::refused &&
            report_.verdict != Verdict::error) {
            export_novel_runs();
        }
    }

private:
    void conclude(const Exploration& exploration, ProcessRunner& runner, Report& report) {
        if (exploration.conclusion != Conclusion::run_failed) {
            conclude_search(exploration, built_.program.sites, watchdog_.cause(), report);
            require_labels(exploration, built_.program.labels, report);
            if (exploration.stats.executions == 0) {
                explain_unfinished_run(runner.last_trace(), built_.program.sites, report);
            }
        } else if (exploration.outcome.ending == Ending::lost) {
            conclude_lost_run(runner.last_status(), report);
        } else if (exploration.schedule) {
            confirm(*exploration.schedule, exploration.outcome, report);
        } else {
            throw std::logic_error("a failed run left no schedule");
        }
    }

    /// Empty if the search for more violations came to its end.
    std::string why_cut_short(const Exploration& exploration, ProcessRunner& runner) {
        if (exploration.conclusion == Conclusion::vacuous) {
            return {};
        }
        if (exploration.outcome.ending == Ending::violation) {
            return "no run can go past a crash of its process";
        }
        Report ending;
        ending.settings = report_.settings;
        ending.has_pure_functions = report_.has_pure_functions;
        conclude(exploration, runner, ending);
        return ending.reason;
    }

    void list_failures(const Exploration& exploration, ProcessRunner& runner) {
        std::string cut_short = why_cut_short(exploration, runner);
        try {
            for (const Failure* failure :
                 distinct_failures(exploration.failures, built_.program.sites)) {
                runtime::Outcome expected{};
                expected.ending = Ending::violation;
                expected.violation = failure->kind;
                confirm(failure->schedule, expected, report_);
            }
        } catch (const Interrupted&) {
            if (report_.violations.empty()) {
                throw;
            }
            cut_short = watchdog_.cause();
        }
        if (!report_.violations.empty()) {
            // The replay of one may have been lost.
            report_.cut_short = report_.reason.empty() ? cut_short : report_.reason;
            report_.conclude(Verdict::violation, {});
            report_.kept_going = true;
            report_.output = report_.violations.front().output;
        }
    }

    void show_output() {
        runtime::RunRequest request;
        request.schedule.settings = options_.exploration.settings;
        request.detailed = true;
        ProcessRunner runner(built_.executable, watchdog_);
        const std::span<const char> bytes = runner.run(request).output;
        const std::string_view output(bytes.data(), bytes.size());
        ++extra_runs_;
        if (options_.show_output) {
            print_verbatim(stderr, output);
        }
        if (!options_.saved_output.empty()) {
            write_result(options_.saved_output, output);
        }
    }

    void record(const ExplorationStats& stats) {
        report_.stats.exploration = stats;
        report_.stats.exploration.executions += extra_runs_;
        publish(report_.stats.exploration);
    }

    Exploration search(ProcessRunner& runner) {
        Progress progress("searching", options_.logs_progress);
        CoverageRecorder coverage(built_.program);
        ExplorationOptions options = options_.exploration;
        // The exploration's own, which go on changing between runs.
        const ExplorationStats* latest = &report_.stats.exploration;
        options.interrupted = [&] {
            progress.show(*latest);
            return watchdog_.expired();
        };
        options.on_run = [&](const runtime::RunRequest& request, const runtime::Trace& trace,
                             bool novel, const ExplorationStats& stats) {
            record(stats);
            latest = &stats;
            progress.show(stats);
            if (stats.executions == 1) {
                report_.test_scope = test_scope(trace);
            }
            if (novel && options_.export_schedules) {
                novel_runs_.push_back(schedule_of(request, trace));
                novel_runs_.back().settings = options.settings;
            }
            if (options_.coverage) {
                coverage.add_run(trace);
            }
        };
        ask_for_results(options);
        OutputCollector collector(runner, report_.outputs);
        Exploration exploration =
            options_.list_outputs ? explore(collector, options) : explore(runner, options);
        record(exploration.stats);
        if (options_.coverage) {
            coverage.add_counts(runner.probe_counts());
            report_.coverage = coverage.result();
        }
        return exploration;
    }

    void ask_for_results(ExplorationOptions& options) {
        options.on_final_graph = [this](const runtime::EventGraph& graph) {
            if (!options_.graphviz.empty()) {
                report_.event_graph = render_graphviz(graph, built_.program.sites);
            }
            if (!keeps_old_stores(options_.exploration.settings.model)) {
                note_weak_orders(graph, built_.program.sites, report_.omissions);
            }
        };
        if (!options_.problem.empty()) {
            options.on_problem = [this](std::string text) {
                report_.last_problem = std::move(text);
            };
        }
        if (!options_.dimacs.empty() || !options_.certificate_folder.empty()) {
            options.engine = Engine::sat;
            options.on_closing_formula = [this](std::string dimacs) {
                report_.closing_formula = std::move(dimacs);
            };
        }
    }

    /// Without a time limit, a bug is not held back for long.
    Watchdog limits_after_violation() const {
        constexpr double default_seconds = 10;
        return options_.timeout_seconds ? limits_
                                        : Watchdog(default_seconds, options_.memory_megabytes);
    }

    Subject subject() const { return {recipe_, options_.compiler, options_.exploration}; }

    void repair() {
        Watchdog limits = limits_after_violation();
        report_.repair = find_repair(subject(), failing_runs_, limits);
        Repair& repair = *report_.repair;
        if (!options_.timeout_seconds && limits.seconds_left() <= 0 &&
            repair.status != Repair::Status::proved) {
            repair.reason = "10 s were not enough, and --timeout gives more";
        }
        const runtime::Settings& settings = report_.settings;
        if (repair.status == Repair::Status::none && keeps_old_stores(settings.model) &&
            !settings.races) {
            repair.reason += "; no fence orders plain accesses that race, so make them atomic";
        }
        std::filesystem::path file = report_.violations.front().schedule;
        if (file.empty() || repair.patch.changes.empty()) {
            return;
        }
        try {
            write_file(file.replace_extension(".patch"), repair.patch.diff);
            repair.patch.file = file;
        } catch (const Refusal& failure) {
            report_.notes.push_back(fmt::format("the patch was not saved: {}", failure.what()));
        }
    }

    /// They leave half of the time to the repair.
    Watchdog limits_of_comparisons() const {
        const std::optional<double> left = limits_.seconds_left();
        return left && options_.repair ? Watchdog(*left / 2, options_.memory_megabytes)
                                       : limits_after_violation();
    }

    void compare(const runtime::Schedule& schedule, const std::string& signature,
                 Finding& finding) {
        Progress progress("found a violation; trying stronger models");
        ExplorationOptions options = options_.exploration;
        options.interrupted = [&] {
            progress.show({});
            return comparison_limits_->expired();
        };
        const auto under = [&](runtime::MemoryModel model) {
            ProcessRunner runner(built_.executable, *comparison_limits_, options.jobs);
            return compare_with(model, runner, options, built_.program.sites, schedule, signature);
        };
        finding.under_sc = under(runtime::MemoryModel::sc);
        if (keeps_old_stores(schedule.settings.model)) {
            finding.under_tso = finding.happens_under_sc()
                                    ? Comparison{Comparison::Answer::happens, "", 0}
                                    : under(runtime::MemoryModel::tso);
        }
    }

    /// A schedule that has the same violation with fewer calls of a test of linearizability.
    std::optional<runtime::Schedule> shrink(const runtime::Trace& failing, Report& report) {
        Progress progress("found a violation; trying fewer calls");
        ExplorationOptions options = options_.exploration;
        options.interrupted = [&] {
            progress.show({});
            return comparison_limits_->expired();
        };
        ProcessRunner runner(built_.executable, *comparison_limits_, options.jobs);
        SmallerHistory smaller =
            find_smaller_history(failing, runner, options, built_.program.sites);
        if (!smaller.is_smallest) {
            report.notes.emplace_back(
                "fewer calls may show this violation too; --timeout gives more time to try them");
        }
        return std::move(smaller.schedule);
    }

    /// Reports only what a replay shows. It gets a new process, so that set-up runs again and its
    /// output is kept.
    void confirm(const runtime::Schedule& schedule, const runtime::Outcome& expected,
                 Report& report) {
        if (!comparison_limits_) {
            comparison_limits_ = limits_of_comparisons();
        }
        watchdog_.lift_limits();
        ProcessRunner runner(built_.executable, watchdog_);
        const runtime::RunRequest request{.schedule = schedule, .waypoints = {}, .detailed = true};
        const runtime::Trace trace = runner.run(request);
        const runtime::Outcome& outcome = trace.outcome;
        if (outcome.ending == Ending::lost) {
            conclude_lost_run(runner.last_status(), report);
            return;
        }
        const bool violates = outcome.ending == Ending::violation;
        if (outcome.ending != expected.ending ||
            (violates && outcome.violation != expected.violation)) {
            throw std::logic_error(fmt::format("a run ended in {}, but its replay in {}",
                                               summary(expected), summary(outcome)));
        }
        if (violates && !trace.calls.empty() && schedule.settings.call_quotas == 0) {
            if (const std::optional<runtime::Schedule> smaller = shrink(trace, report)) {
                confirm(*smaller, expected, report);
                return;
            }
        }
        conclude_run(trace, built_.program.sites, options_.full_trace, report);
        add_advice(trace, built_.program, report);
        if (violates) {
            Finding& finding = report.violations.back();
            // The turns that follow the violation are left out.
            save(schedule_of(request, trace), trace, finding);
            failing_runs_.push_back(failing_run_of(request, trace));
            if (!is_interleaving(schedule.settings.model)) {
                compare(schedule, signature_of(trace, built_.program.sites), finding);
            }
        }
    }

    static std::string summary(const runtime::Outcome& outcome) {
        return fmt::format(
            "{} \"{}\"",
            outcome.ending == Ending::violation ? name_of(outcome.violation) : "no violation",
            outcome.message());
    }

    void save(const runtime::Schedule& schedule, const runtime::Trace& trace, Finding& finding) {
        const ScheduleFile file =
            schedule_file_of(schedule, trace, recipe_, built_.program, options_.out);
        try {
            finding.schedule = write_numbered_file(options_.out, "violation", serialise(file));
        } catch (const Refusal& failure) {
            report_.notes.push_back(fmt::format(
                "the schedule was not saved: {}; name another folder with --out", failure.what()));
            return;
        }
        finding.replay_command = replay_command(finding.schedule);
    }

    void certify() {
        if (!report_.is_proof()) {
            report_.notes.emplace_back("no certificate was written, since nothing is proved");
            return;
        }
        try {
            report_.certificate =
                write_certificate(report_.closing_formula, options_.certificate_folder, watchdog_);
        } catch (const Interrupted&) {
            report_.conclude(Verdict::incomplete,
                             watchdog_.cause() + "\n  the proof was done, but not its certificate");
        }
    }

    void export_novel_runs() {
        const std::string folder = std::filesystem::path(options_.out) / "schedules";
        watchdog_.lift_limits();
        try {
            const std::size_t count =
                export_schedules(novel_runs_, recipe_, built_, folder, watchdog_);
            report_.notes.push_back(fmt::format("exported {}; to run the set: {}",
                                                counted(count, "schedule"),
                                                shell_command(replay_command(folder))));
        } catch (const Refusal& failure) {
            if (report_.verdict == Verdict::verified) {
                throw Refusal(fmt::format("no schedules were exported: {}", failure.what()));
            }
            report_.notes.push_back(fmt::format("no schedules were exported: {}", failure.what()));
        } catch (const Interrupted&) {
            if (report_.verdict == Verdict::verified) {
                throw;
            }
            report_.notes.push_back("no schedules were exported: " + watchdog_.cause());
        }
    }

    std::vector<std::string> replay_command(const std::string& path) const {
        std::vector<std::string> words{self_, "replay", (path.starts_with('-') ? "./" : "") + path};
        for (const std::string& function : recipe_.pure_functions) {
            words.insert(words.end(), {"--pure", function});
        }
        if (!options_.compiler.empty()) {
            words.insert(words.end(), {"--cc", options_.compiler});
        }
        Recipe saved = recipe_;
        if (const Flags unsaved = take_unsaveable_flags(saved); !unsaved.empty()) {
            words.emplace_back("--");
            std::ranges::copy(words_of(unsaved), std::back_inserter(words));
        }
        return words;
    }

    const Options& options_;
    const std::string& self_;
    Watchdog& watchdog_;
    /// As they were before any was lifted.
    const Watchdog limits_;
    Report& report_;
    Recipe recipe_;
    BuiltProgram built_;
    std::vector<runtime::Schedule> novel_runs_;
    std::vector<FailingRun> failing_runs_;
    std::uint64_t extra_runs_ = 0;
    /// All comparisons with other models share them.
    std::optional<Watchdog> comparison_limits_;
};

}  // namespace

void check(const Options& options, const std::string& self, Watchdog& watchdog, Report& report) {
    report.settings = options.exploration.settings;
    report.notes = options.notes;
    Check(options, self, watchdog, report).run();
}

}  // namespace plait::drivers
