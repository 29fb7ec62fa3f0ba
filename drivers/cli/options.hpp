#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/compile/program_options.hpp"
#include "drivers/explore/exploration.hpp"

namespace plait::drivers {

enum class Command : std::uint8_t { check, relax, replay, instrument, print };

struct Options : ProgramOptions {
    Command command = Command::print;
    /// What `print` prints: the help or the version.
    std::string text;

    /// Empty for the one that plait was configured with.
    std::string compiler;

    /// Their lines are in `leniency`, and `notes` names those that do not apply.
    std::vector<std::string> suppression_files;
    std::vector<std::string> notes;

    // The search.
    ExplorationOptions exploration;
    bool repair = true;
    std::optional<double> timeout_seconds;
    std::optional<std::uint64_t> memory_megabytes;

    // The replay.
    std::string schedule;
    std::string directory;
    std::string program;
    bool gdb = false;
    std::vector<std::string> gdb_arguments;

    // Results. The file name "-" is standard output.
    std::string out = "plait-out";
    /// By the name of their format.
    std::map<std::string_view, std::string> reports;
    std::string graphviz;
    std::string problem;
    std::string dimacs;
    std::string certificate_folder;
    bool coverage = false;
    std::string instrumented = "-";
    std::string saved_output;
    std::string patch;
    bool export_schedules = false;
    bool show_output = false;
    bool list_outputs = false;
    bool full_trace = false;
    bool stats = false;
    bool logs_progress = false;
};

/// `words` follow the program's name. Refuses bad usage.
Options parse_options(std::span<const std::string> words);

/// What `--json` names, even if the rest is bad usage; empty if nothing.
std::string json_destination(std::span<const std::string> words);

}  // namespace plait::drivers
