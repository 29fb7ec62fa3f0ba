#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "drivers/compile/recipe.hpp"
#include "drivers/findings/finding.hpp"
#include "drivers/schedules/loop_names.hpp"
#include "drivers/schedules/outline.hpp"
#include "runtime/protocol/schedule.hpp"

/// The format is described in docs/schedules.md.
namespace plait::drivers {

struct SavedViolation {
    runtime::ViolationKind kind{};
    std::string file;
    unsigned line = 0;
};

struct Provenance {
    std::string plait_version;
    /// See `sources_digest`.
    std::string sources;
};

struct ScheduleFile {
    std::string fingerprint;
    /// A file without it is of format 1.
    std::optional<Provenance> provenance;
    /// Its flags are all harmless, and none is for the linker.
    Recipe recipe;
    /// The recipe's directory, from the folder that the file was written to. May be empty.
    std::filesystem::path relative_directory;
    std::optional<SavedViolation> violation;
    /// An assumption or a bound stopped the run before the program ended.
    bool stops = false;
    runtime::Schedule schedule;
    Outline outline;
    /// Stands for the schedule's own table of them, which is neither written nor read.
    std::vector<LoopName> cyclic_loops = {};
};

/// Where `trace` first leaves the saved run, which it may outlast if that was cut short.
std::optional<Difference> first_difference(const ScheduleFile& file, const runtime::Trace& trace,
                                           const frontend::SiteTable& sites);

/// Removes the flags that a schedule file may not carry, and returns them.
Flags take_unsaveable_flags(Recipe& recipe);

std::string serialise(const ScheduleFile& file);

/// Trusts nothing in `text`: refuses, with the cause, whatever no release would have written.
/// An earlier format gets the settings under which its run is repeated.
ScheduleFile parse_schedule_file(std::string_view text);

/// A quick guess, which also holds for a damaged one.
bool looks_like_schedule(std::string_view text);

}  // namespace plait::drivers
