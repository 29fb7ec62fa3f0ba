#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "frontend/leniency.hpp"
#include "frontend/orders/knob.hpp"
#include "frontend/probe.hpp"
#include "frontend/site.hpp"

namespace plait::frontend {

struct SourceFile {
    std::string path;
    /// Compiler flags, without the compiler's name and the file's.
    std::vector<std::string> flags;
    /// What relative paths start from; the current directory if empty.
    std::filesystem::path directory;
    /// By absolute path: texts to read in place of those files.
    std::map<std::string, std::string> replaced = {};
};

struct Input {
    std::vector<SourceFile> files;
    /// The folder of library models. A model is parsed only if the program needs a name it defines.
    std::filesystem::path library;
    std::string entry = "main";
    /// The entry function's `argv`, from `argv[1]` on.
    std::vector<std::string> arguments;
    /// External functions whose result depends on their scalar arguments alone.
    std::vector<std::string> pure_functions;
    /// Keep a copy of each of the user's variables. The sites and the run stay the same.
    bool for_debugger = false;
    /// Adds probes, which change neither the sites nor the fingerprint.
    bool coverage = false;
    /// Keep even the counts that only decide how a waiting thread passes the time.
    bool keeps_idle_values = false;
    /// As schedules of format 1 need; see `move_first_reads`.
    bool moves_seq_cst_loads = false;
    Leniency leniency = {};
    /// The program takes its memory orders from `tuning_variable`. Needs `coverage`.
    bool tunable = false;
    /// For tests, which compare the two lowerings.
    bool lowers_c_as_cxx = false;
};

struct SourceLine {
    /// Spelled as in a site.
    std::string file;
    unsigned line = 0;

    auto operator<=>(const SourceLine&) const = default;
};

/// A use of `plait_reachable`.
struct Label {
    SourceLine place;
    /// What the program passes: a line that tells the place, and then the name.
    std::string text;
    /// A line and a column in that file.
    using Position = std::pair<unsigned, unsigned>;
    /// Where the outermost function around it begins and ends; or else where it is itself.
    Position first = {};
    Position last = {};

    std::string name() const { return text.substr(text.find('\n') + 1); }
};

/// Something in the program that keeps races from being reported.
struct Tolerance {
    enum class Kind : std::uint8_t { suppression, attribute, annotation };

    Kind kind = Kind::suppression;
    /// The suppression's line, the function that has the attribute, or the annotation's name.
    std::string name;
    /// What it matches, or where it stands.
    SiteTable places;
};

/// Where things start in a printed program, in bytes.
struct Outline {
    std::size_t declarations = 0;
    std::size_t tables = 0;
    /// Empty if the text must stay in one file.
    std::vector<std::size_t> functions;
};

struct Program {
    /// C that includes only "plait/hooks.h".
    std::string source;
    Outline outline;
    SiteTable sites;
    ProbeTable probes;
    /// A hash of what the program does: comments, layout and file names do not change it.
    std::string fingerprint;
    /// Clang's warnings, as Clang prints them.
    std::string warnings;
    /// For each function that the program uses and whose result is a fixed stand-in, a sentence.
    std::vector<std::string> stand_ins;
    /// Where NDEBUG has removed an `assert` or `assert_perror` from the user's files; sorted, and
    /// each line once.
    std::vector<SourceLine> removed_assertions;
    std::vector<Label> labels;
    /// A suppression that matches nothing is there too, with no place.
    std::vector<Tolerance> tolerances;
    /// The places in the user's code at which a run would be refused, with the reasons.
    SiteTable refusals;
    /// Only of a tunable program.
    Knobs knobs;
};

/// The input does not compile or link; `what()` holds the diagnostics as Clang prints them.
class CompileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Program instrument(const Input& input);

}  // namespace plait::frontend
