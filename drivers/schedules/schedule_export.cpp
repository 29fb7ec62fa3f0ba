#include "drivers/schedules/schedule_export.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <ranges>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "drivers/explore/process_runner.hpp"
#include "drivers/schedules/provenance.hpp"
#include "drivers/system/configuration.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;
using runtime::Ending;
using runtime::EventKind;
using runtime::PointKey;

/// A behaviour is a thread's move from one execution point to the next, with the address that it
/// touches or the direction that it takes there.
class Behaviours {
public:
    /// Returns whether the trace has a new one.
    bool add(const runtime::Trace& trace) {
        const std::size_t known = seen_.size();
        std::vector<PointKey> contexts(trace.contexts.size());
        for (std::size_t index = 1; index < contexts.size(); ++index) {
            const runtime::ContextRecord& level = trace.contexts[index];
            contexts[index] =
                context_key(contexts[level.parent], level.site, level.kind, level.index);
        }
        std::unordered_map<runtime::ThreadId, PointKey> latest;
        for (const runtime::EventRecord& event : trace.events) {
            if (event.operation.kind != EventKind::commit) {
                const PointKey point =
                    runtime::point_key(contexts[event.context], event.site, event.ordinal);
                const PointKey from = std::exchange(latest[event.thread], point);
                seen_.insert(runtime::mix_bits(runtime::mix(from, point), detail_of(event)));
            }
        }
        return seen_.size() > known;
    }

private:
    static runtime::Bits detail_of(const runtime::EventRecord& event) {
        switch (event.operation.kind) {
            case EventKind::apply:
            case EventKind::branch:
            case EventKind::split: return event.read;
            default: return is_step(event.operation.kind) ? event.address : 0;
        }
    }

    std::unordered_set<std::uint64_t> seen_;
};

fs::path exported_name(const fs::path& folder, std::size_t number) {
    return folder / fmt::format("schedule-{:03}.json", number);
}

bool is_exported(const fs::path& path) {
    const std::string name = path.stem();
    return path.extension() == ".json" && name.starts_with("schedule-") &&
           name.find_first_not_of("0123456789", name.find('-') + 1) == std::string::npos &&
           looks_like_schedule(read_file(path));
}

void replace_export(const fs::path& folder, const std::vector<std::string>& texts) {
    std::error_code failure;
    const auto require_success = [&] {
        if (failure) {
            throw Refusal(
                fmt::format("cannot write in {}: {}", folder.string(), failure.message()));
        }
    };
    fs::create_directories(folder, failure);
    require_success();
    // The earlier export stays as it is until all of this one is on the disk.
    const TemporaryFolder drafts(folder);
    for (std::size_t index = 0; index < texts.size(); ++index) {
        write_file(exported_name(drafts.path(), index), texts[index]);
    }
    // Checks that share the folder take turns.
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);
    std::set<fs::path> stale;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
        if (is_exported(entry)) {
            stale.insert(entry);
        }
    }
    require_success();
    std::size_t number = 0;
    for (std::size_t index = 0; index < texts.size(); ++index) {
        fs::path path = exported_name(folder, ++number);
        while (stale.erase(path) == 0 && fs::exists(path)) {
            path = exported_name(folder, ++number);
        }
        fs::rename(exported_name(drafts.path(), index), path, failure);
        require_success();
    }
    for (const fs::path& path : stale) {
        fs::remove(path, failure);
        require_success();
    }
}

}  // namespace

ScheduleFile schedule_file_of(const runtime::Schedule& schedule, const runtime::Trace& trace,
                              const Recipe& recipe, const frontend::Program& program,
                              const fs::path& folder) {
    ScheduleFile file;
    file.fingerprint = program.fingerprint;
    file.provenance = {std::string(configuration::version), sources_digest(recipe, program.sites)};
    file.recipe = recipe;
    take_unsaveable_flags(file.recipe);
    std::error_code unreachable;
    file.relative_directory = fs::relative(recipe.directory, fs::absolute(folder), unreachable);
    file.schedule = schedule;
    file.cyclic_loops = names_of_loops(schedule.tables.cyclic_loops, program.sites);
    runtime::Trace steered = trace;
    if (const std::size_t count = trace.outcome.events_before_trap; count != 0) {
        steered.events = trace.events.first(std::min(count, trace.events.size()));
    }
    file.outline = outline_of(steered, program.sites);
    file.stops = trace.outcome.ending == Ending::stopped;
    if (trace.outcome.ending == Ending::violation) {
        const Location location = make_finding(trace, program.sites, false).location();
        file.violation = {trace.outcome.violation, location.file, location.line};
    }
    return file;
}

std::size_t export_schedules(const std::vector<runtime::Schedule>& runs, const Recipe& recipe,
                             const BuiltProgram& built, const fs::path& folder,
                             Watchdog& watchdog) {
    ProcessRunner runner(built.executable, watchdog);
    Behaviours behaviours;
    std::vector<std::string> texts;
    // A later run has often been steered through all that an earlier one did.
    for (const runtime::Schedule& schedule : std::views::reverse(runs)) {
        const runtime::Trace trace =
            runner.run({.schedule = schedule, .waypoints = {}, .detailed = true});
        const Ending ending = trace.outcome.ending;
        if (ending == Ending::lost || ending == Ending::diverged) {
            throw Refusal("a run could not be repeated");
        }
        if (ending != Ending::refusal && ending != Ending::overflow &&
            (behaviours.add(trace) || texts.empty())) {
            texts.push_back(
                serialise(schedule_file_of(schedule, trace, recipe, built.program, folder)));
        }
    }
    if (texts.empty()) {
        throw Refusal("no run came to an end");
    }
    replace_export(folder, texts);
    return texts.size();
}

}  // namespace plait::drivers
