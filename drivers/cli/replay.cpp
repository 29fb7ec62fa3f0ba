#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <deque>

#include "drivers/cli/commands.hpp"
#include "drivers/compile/build.hpp"
#include "drivers/explore/process_runner.hpp"
#include "drivers/report/advice.hpp"
#include "drivers/report/verdicts.hpp"
#include "drivers/schedules/debugger.hpp"
#include "drivers/schedules/provenance.hpp"
#include "drivers/schedules/rehearsal.hpp"
#include "drivers/schedules/schedule_file.hpp"
#include "drivers/schedules/steering.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;
using runtime::Ending;

constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 30;
constexpr std::size_t most_listed = 5;
constexpr int loader_failed = 127;

ScheduleFile load(const std::string& path) {
    require_readable(path);
    try {
        if (fs::file_size(path) > largest_file) {
            throw Refusal("it is larger than 1 GiB");
        }
        return parse_schedule_file(read_file(path));
    } catch (const Refusal& cause) {
        throw Refusal(fmt::format("cannot replay {}: {}", path, cause.what()));
    }
}

std::vector<std::string> schedules_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
        if (entry.path().extension() == ".json") {
            paths.push_back(entry.path());
        }
    }
    if (failure) {
        throw Refusal(fmt::format("cannot read {}: {}", folder, failure.message()));
    }
    if (paths.empty()) {
        throw Refusal(fmt::format(
            "{} holds no schedule; `plait check --export-schedules --out DIR` fills DIR/schedules",
            folder));
    }
    std::ranges::sort(paths);
    return paths;
}

/// Sources that have moved or been copied along with the schedule come before those left behind.
fs::path directory_of(const ScheduleFile& file, const fs::path& path) {
    std::error_code missing;
    if (!file.relative_directory.empty()) {
        Recipe moved = file.recipe;
        moved.directory =
            fs::canonical(fs::absolute(path).parent_path() / file.relative_directory, missing);
        const Source& source = moved.sources.front();
        if (!missing && fs::path(source.path).is_relative() &&
            fs::exists(moved.directory_of(source) / source.path, missing)) {
            return moved.directory;
        }
    }
    if (!fs::is_directory(file.recipe.directory, missing)) {
        throw Refusal(fmt::format(
            "the schedule was made in {}, which is gone; name its new place with --directory",
            file.recipe.directory.string()));
    }
    return file.recipe.directory;
}

/// The saved recipe, with what the command line adds or replaces.
Recipe recipe_for_replay(const ScheduleFile& file, const fs::path& path, const Options& options) {
    // A pure function runs natively, so the user has to vouch for it, not the file.
    for (const std::string& function : file.recipe.pure_functions) {
        if (std::ranges::count(options.pure_functions, function) == 0) {
            throw Refusal(fmt::format(
                "the schedule calls the external function {0} natively; allow that with --pure {0}",
                function));
        }
    }
    // What `plait instrument` prints is prepared in the usual way.
    const auto prepare_as_saved = [&](Recipe& recipe) {
        recipe.keeps_idle_values = file.recipe.keeps_idle_values && options.program.empty();
        recipe.moves_seq_cst_loads = file.recipe.moves_seq_cst_loads && options.program.empty();
    };
    if (!options.files.empty() || !options.build_directory.empty()) {
        Recipe recipe = recipe_of(options);
        recipe.entry = file.recipe.entry;
        recipe.arguments = file.recipe.arguments;
        recipe.leniency = file.recipe.leniency;
        prepare_as_saved(recipe);
        return recipe;
    }
    Recipe recipe = file.recipe;
    recipe.pure_functions = options.pure_functions;
    prepare_as_saved(recipe);
    recipe.directory =
        options.directory.empty() ? directory_of(file, path) : fs::absolute(options.directory);
    recipe.add(with_absolute_paths(options.flags));
    return recipe;
}

std::string located(const Note& note) {
    return note.location.known() ? fmt::format("{}: {}", note.location.text(), note.text)
                                 : note.text;
}

/// Says what a run of a program that has changed does differently.
void compare(const ScheduleFile& file, Change change, const runtime::Trace& trace,
             const frontend::SiteTable& sites, Report& report) {
    const std::optional<Difference> difference = first_difference(file, trace, sites);
    // A fix changes the run of a violation. Any other schedule is kept for the steps it takes.
    const bool passes =
        report.verdict == Verdict::verified || trace.outcome.ending == Ending::stopped;
    if (difference && (trace.outcome.ending == Ending::diverged || (passes && !file.violation))) {
        const auto& [location, text] = difference->note;
        report.conclude(
            Verdict::refused,
            located({location, fmt::format("the schedule does not fit the program: {}; `plait "
                                           "check` makes a new one",
                                           text)}));
        report.locations.assign(location.known() ? 1 : 0, location);
        return;
    }
    switch (change) {
        case Change::by_user:
            report.notes.emplace_back("the program has changed since this schedule was saved");
            break;
        case Change::unknown:
            report.notes.emplace_back(
                "the program has changed since this schedule was saved, or plait has");
            break;
        case Change::none:
        case Change::by_plait: break;
    }
    if (difference) {
        report.notes.push_back("the first difference: " + located(difference->note));
    }
}

/// A saved violation that no longer happens passes only if the user's edit can be the cause.
void require_a_fix(const ScheduleFile& file, Change change, Report& report) {
    const auto refuse = [&](std::string_view circumstance) {
        report.conclude(Verdict::refused,
                        fmt::format("{} the schedule does not lead to the violation ({}) that it "
                                    "records; `plait check` makes a new one",
                                    circumstance, name_of(file.violation->kind)));
    };
    switch (change) {
        case Change::none:
        case Change::by_plait: refuse("the program is unchanged, yet"); break;
        case Change::unknown:
            if (file.outline.is_truncated()) {
                refuse("the run is too long to tell a fix from a change in plait, and");
            }
            break;
        case Change::by_user: break;
    }
}

std::string listing(std::vector<std::string> items, std::string_view separator) {
    if (const std::size_t count = items.size(); count > most_listed) {
        items.resize(most_listed);
        items.push_back(fmt::format("and {} more", count - most_listed));
    }
    return fmt::to_string(fmt::join(items, separator));
}

/// Of the verdicts that a folder can have if none of its schedules fails.
Verdict worse_of(Verdict first, Verdict second) {
    for (const Verdict verdict : {Verdict::error, Verdict::incomplete, Verdict::refused}) {
        if (first == verdict || second == verdict) {
            return verdict;
        }
    }
    return first;
}

class Replay {
public:
    Replay(const Options& options, Watchdog& watchdog, Report& report)
        : options_(options), watchdog_(watchdog), report_(report) {}

    /// Gives its verdict to `result`, and its costs to the whole report.
    void run_file(const std::string& path, Report& result) {
        ScheduleFile file = load(path);
        report_.settings = result.settings = file.schedule.settings;
        const Recipe recipe = recipe_for_replay(file, path, options_);
        const BuiltProgram& built = program_of(recipe);
        const Change change = change_since(file, recipe, built.program);
        file.schedule.tables.cyclic_loops = loops_named(file.cyclic_loops, built.program.sites);
        // That no schedule leads out of a cycle was shown for the program as it was.
        file.schedule.settings.is_trapped &= change != Change::by_user;
        runtime::Schedule schedule = file.schedule;
        std::optional<ProcessRunner> runner;
        const runtime::Trace trace = run(file, built, change, schedule, runner);
        if (options_.coverage) {
            CoverageRecorder& coverage = recorder_of(built);
            coverage.add_run(trace);
            coverage.add_counts(runner->probe_counts());
        }
        if (trace.outcome.ending == Ending::lost) {
            conclude_lost(runner->last_status(), result);
            return;
        }
        conclude_run(trace, built.program.sites, options_.full_trace, result);
        add_advice(trace, built.program, result);
        for (Finding& finding : result.violations) {
            finding.schedule = path;
        }
        if (file.stops && trace.outcome.ending == Ending::stopped) {
            result.conclude(Verdict::verified, {});
            result.locations.clear();
        }
        if (change != Change::none) {
            compare(file, change, trace, built.program.sites, result);
        }
        if (file.violation && result.verdict == Verdict::verified) {
            require_a_fix(file, change, result);
        }
        if (options_.gdb && result.verdict != Verdict::refused) {
            debug(recipe, built.program, schedule, trace, options_.compiler, options_.gdb_arguments,
                  watchdog_);
        }
    }

    void run_folder(const std::string& folder) {
        if (options_.gdb) {
            throw Refusal("--gdb takes one schedule; name a file in " + folder);
        }
        const std::vector<std::string> paths = schedules_in(folder);
        std::vector<Finding> violations;
        std::vector<std::string> failed;
        std::vector<std::string> problems;
        Verdict worst = Verdict::verified;
        for (const std::string& path : paths) {
            Report result;
            run_file(path, result);
            if (result.verdict == Verdict::violation) {
                if (failed.empty()) {
                    report_.notes = result.notes;
                    report_.output = result.output;
                }
                failed.push_back(path);
                violations.push_back(std::move(result.violations.front()));
            } else if (result.verdict != Verdict::verified) {
                problems.push_back(fmt::format("{}: {}", path, result.reason));
                worst = worse_of(worst, result.verdict);
                std::ranges::copy(result.locations, std::back_inserter(report_.locations));
            }
        }
        const auto summary = [&](const std::vector<std::string>& items, std::string_view what) {
            return fmt::format("{} of {} {}", items.size(), counted(paths.size(), "schedule"),
                               what);
        };
        const std::string unfinished = summary(problems, "could not be run as saved");
        if (failed.empty()) {
            report_.conclude(
                worst, problems.empty() ? "" : unfinished + "\n  " + listing(problems, "\n  "));
            return;
        }
        report_.verdict = Verdict::violation;
        report_.violations = std::move(violations);
        report_.locations.clear();
        report_.notes.insert(report_.notes.begin(),
                             summary(failed, "failed: " + listing(failed, ", ")));
        if (!problems.empty()) {
            report_.notes.push_back(unfinished);
        }
    }

    void report_coverage() {
        if (coverage_) {
            report_.coverage = coverage_->result();
        }
    }

private:
    CoverageRecorder& recorder_of(const BuiltProgram& built) {
        if (!options_.program.empty() || programs_.size() > 1) {
            throw Refusal("--coverage takes the schedules of one program, and no --program");
        }
        return coverage_ ? *coverage_ : coverage_.emplace(built.program);
    }

    const BuiltProgram& program_of(const Recipe& recipe) {
        for (const auto& [known, built] : programs_) {
            if (known == recipe) {
                return built;
            }
        }
        return programs_
            .emplace_back(recipe, options_.program.empty()
                                      ? build(recipe, options_.compiler, watchdog_, report_,
                                              options_.coverage)
                                      : adopt(recipe, options_.program, watchdog_, report_))
            .second;
    }

    /// Leaves in `schedule` the one that gave the trace, and in `runner` the process that ran it.
    runtime::Trace run(ScheduleFile& file, const BuiltProgram& built, Change change,
                       runtime::Schedule& schedule, std::optional<ProcessRunner>& runner) {
        const Stopwatch stopwatch;
        const auto attempt = [&] {
            // A process of its own, so that the set-up runs under these settings, its output is
            // kept, and coverage counts no other run.
            runner.emplace(built.executable, watchdog_);
            return runner->run({.schedule = schedule, .waypoints = {}, .detailed = true});
        };
        const bool is_edited = change == Change::by_user;
        if (is_edited) {
            // The number may be that of another violation now, or of none.
            schedule.settings.ends_at_violation = 0;
        }
        runtime::Trace trace = attempt();
        if (is_edited && trace.outcome.ending == Ending::diverged && !schedule.lags.empty()) {
            // A fix is meant to put those stores out of reach.
            file.schedule.lags = schedule.lags = {};
            report_.notes.emplace_back(
                "the changed program cannot read the old stores as saved, so it got the latest");
            trace = attempt();
        }
        if (!trace.passed.empty() && trace.outcome.ending != Ending::violation && !file.violation) {
            // A run that has gone past a violation must not count as a clean one.
            schedule.settings.ends_at_violation = 0;
            trace = attempt();
        }
        if (trace.outcome.ending != Ending::lost &&
            !is_faithful(file, trace, built.program.sites)) {
            schedule = steer_by_outline(file, built.program.sites, *runner, is_edited);
            trace = attempt();
        }
        ExplorationStats& stats = report_.stats.exploration;
        ++stats.executions;
        stats.events += trace.events.size();
        stats.running_seconds += stopwatch.seconds();
        return trace;
    }

    void conclude_lost(int status, Report& result) const {
        if (!options_.program.empty() && WIFEXITED(status) &&
            WEXITSTATUS(status) == loader_failed) {
            throw Refusal(fmt::format("{} did not start; link it with -Wl,-rpath,{}",
                                      options_.program, installed("lib").string()));
        }
        conclude_lost_run(status, result);
    }

    const Options& options_;
    Watchdog& watchdog_;
    Report& report_;
    std::deque<std::pair<Recipe, BuiltProgram>> programs_;
    std::optional<CoverageRecorder> coverage_;
};

}  // namespace

void replay(const Options& options, Watchdog& watchdog, Report& report) {
    report.replay = true;
    Replay session(options, watchdog, report);
    if (std::error_code missing; fs::is_directory(options.schedule, missing)) {
        session.run_folder(options.schedule);
    } else {
        session.run_file(options.schedule, report);
    }
    session.report_coverage();
}

}  // namespace plait::drivers
