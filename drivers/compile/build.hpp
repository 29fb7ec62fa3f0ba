#pragma once

#include <map>
#include <string>

#include "drivers/compile/program_options.hpp"
#include "drivers/compile/recipe.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/descriptor.hpp"
#include "drivers/system/watchdog.hpp"
#include "frontend/instrument.hpp"

namespace plait::drivers {

/// A part of plait's installation, found from the executable so that the tree can be moved.
std::filesystem::path installed(const std::filesystem::path& part);

/// The program that the command line names.
Recipe recipe_of(const ProgramOptions& options);

/// Keeps of each static library the members that a linker would take, as ordinary sources. The
/// functions below do this themselves.
Recipe without_unused_members(Recipe recipe, Watchdog& watchdog);

frontend::Program instrument(const Recipe& recipe, Watchdog& watchdog, bool coverage = false);

/// After `Interrupted`, Clang may still be at work: then leave without running static destructors.
bool front_end_was_abandoned();

struct BuiltProgram {
    frontend::Program program;
    /// The file has no name any more, so that nothing is left behind even if plait is killed.
    Descriptor executable;
};

/// Instruments, compiles and links. Notes in `report` what that shows, and the time taken.
BuiltProgram build(const Recipe& recipe, const std::string& compiler, Watchdog& watchdog,
                   Report& report, bool coverage = false);

/// Builds a program whose memory orders are set each time that it starts.
BuiltProgram build_tunable(const Recipe& recipe, const std::string& compiler, Watchdog& watchdog);

/// Builds the program as if the files with these absolute paths had these texts.
BuiltProgram build_patched(const Recipe& recipe, const std::map<std::string, std::string>& texts,
                           const std::string& compiler, Watchdog& watchdog);

/// Like `build`, but takes the `executable` that the user has built from the instrumented program.
BuiltProgram adopt(const Recipe& recipe, const std::filesystem::path& executable,
                   Watchdog& watchdog, Report& report);

/// Builds `program` again, with debug information and copies of the user's variables.
Descriptor build_for_debugger(const Recipe& recipe, const frontend::Program& program,
                              const std::string& compiler, Watchdog& watchdog);

}  // namespace plait::drivers
