#include <fmt/format.h>

#include <algorithm>

#include "drivers/build.hpp"
#include "drivers/commands.hpp"
#include "drivers/files.hpp"
#include "drivers/process_runner.hpp"
#include "drivers/refusal.hpp"
#include "drivers/schedule_file.hpp"
#include "drivers/verdicts.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 30;

ScheduleFile load(const std::string& path) {
    require_readable(path);
    try {
        if (fs::file_size(path) > largest_file) {
            throw Refusal("it is larger than 1 GiB");
        }
        ScheduleFile file = parse_schedule_file(read_file(path));
        return file;
    } catch (const Refusal& cause) {
        throw Refusal(fmt::format("cannot replay {}: {}", path, cause.what()));
    }
}

/// The saved recipe, with what the command line adds.
Recipe recipe_for_replay(Recipe recipe, const Options& options) {
    // A pure function runs natively, so the user has to vouch for it, not the file.
    for (const std::string& function : recipe.pure_functions) {
        if (std::ranges::count(options.pure_functions, function) == 0) {
            throw Refusal(fmt::format(
                "the schedule calls the external function {0} natively; allow that with --pure {0}",
                function));
        }
    }
    recipe.pure_functions = options.pure_functions;
    if (!options.directory.empty()) {
        recipe.directory = fs::absolute(options.directory);
    } else if (std::error_code missing; !fs::is_directory(recipe.directory, missing)) {
        throw Refusal(fmt::format(
            "the schedule was made in {}, which is gone; name its new place with --directory",
            recipe.directory.string()));
    }
    recipe.add(with_absolute_paths(options.flags));
    return recipe;
}

}  // namespace

void replay(const Options& options, Watchdog& watchdog, Report& report) {
    report.replay = true;
    const ScheduleFile file = load(options.schedule);
    report.settings = file.schedule.settings;
    const BuiltProgram built =
        build(recipe_for_replay(file.recipe, options), options.compiler, watchdog, report);
    const bool changed = built.program.fingerprint != file.fingerprint;
    if (changed) {
        report.notes.emplace_back("the program has changed since this schedule was saved");
    }

    ProcessRunner runner(built.executable, watchdog);
    const Stopwatch stopwatch;
    const runtime::Trace trace =
        runner.run({.schedule = file.schedule, .waypoints = {}, .detailed = true});
    ExplorationStats& stats = report.stats.exploration;
    stats.executions = 1;
    stats.events = trace.events.size();
    stats.running_seconds = stopwatch.seconds();
    if (trace.outcome.ending == runtime::Ending::lost) {
        conclude_lost_run(runner.last_status(), report);
        return;
    }
    conclude_run(trace, built.program.sites, options.full_trace, report);
    for (Finding& finding : report.violations) {
        finding.schedule = options.schedule;
    }
    if (file.violation && !changed && report.verdict == Verdict::verified) {
        throw Refusal(fmt::format(
            "the program is unchanged, yet the schedule does not lead to the violation ({}) that "
            "it records; `plait check` makes a new one",
            name_of(file.violation->kind)));
    }
}

}  // namespace plait::drivers
