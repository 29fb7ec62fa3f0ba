#include "drivers/cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <ranges>

#include "drivers/compile/recipe.hpp"
#include "drivers/findings/violation_kinds.hpp"
#include "drivers/report/formats.hpp"
#include "drivers/report/ignored_kinds.hpp"
#include "drivers/system/configuration.hpp"
#include "drivers/system/cores.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

constexpr const char* main_footer = R"(Examples:
  plait check queue.c test.c -DTHREADS=3     prove that no schedule breaks it, or find one
  plait replay plait-out/violation-1.json    run that schedule again
  plait relax queue.c test.c > weaker.patch  find the weakest memory orders that pass
  plait check --help                         list the options

Exit status: 0 verified, 1 violation, 2 refused, 3 incomplete, 4 a fault in plait.)";

constexpr const char* check_footer =
    R"(Compiler flags: -D, -U, -I, -isystem, -iquote, -include, -std=, -l, -L, -u, -Wl, and
-pthread may stand anywhere; any other goes after `--`.

Examples:
  plait check queue.c test.c -Iinclude -DTHREADS=3
  plait check -p build src/queue.c tests/queue_test.c --entry two_producers
  plait check queue.c test.c --keep-going --coverage --sarif plait.sarif
  plait check lock.c --unroll 8 --timeout 60 --json report.json -- -fwrapv)";

constexpr const char* relax_footer =
    R"(No source file is changed. The patch holds for this test alone: another test of the same code
may need stronger orders. Compiler flags are taken as by `check`.

Example:
  plait relax lock.c test.c > weaker.patch && patch -p1 < weaker.patch)";

constexpr const char* replay_footer =
    R"(Compiler flags are taken as by `check`, and follow the saved ones.

Examples:
  plait replay plait-out/violation-1.json --gdb
  plait replay plait-out/schedules)";

constexpr const char* instrument_footer = R"(Compiler flags are taken as by `check`.

Example:
  plait instrument queue.c test.c -Iinclude -o instrumented.c)";

/// Takes decimal digits only: CLI11 alone reads -1 as a huge number.
CLI::Validator number_between(std::uint64_t least, std::uint64_t most) {
    const auto validate = [=](std::string& text) -> std::string {
        std::uint64_t number = 0;
        const char* end = text.data() + text.size();
        const auto [stop, failure] = std::from_chars(text.data(), end, number);
        if (failure != std::errc{} || stop != end || number < least || number > most) {
            return fmt::format("'{}' is not a whole number from {} to {}", text, least, most);
        }
        text = std::to_string(number);
        return {};
    };
    return {validate, ""};
}

CLI::Validator not_empty() {
    return {[](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, ""};
}

CLI::Validator positive_seconds() {
    const auto validate = [](const std::string& text) -> std::string {
        double seconds = 0;
        return CLI::detail::lexical_cast(text, seconds) && seconds > 0
                   ? ""
                   : fmt::format("'{}' is not a positive number of seconds", text);
    };
    return {validate, ""};
}

CLI::Option* add_text(CLI::App& app, const std::string& name, std::string& target,
                      const std::string& placeholder, const std::string& help) {
    return app.add_option(name, target, help)->type_name(placeholder)->check(not_empty());
}

/// Takes one word each time it is given.
void add_repeated(CLI::App& app, const std::string& name, std::vector<std::string>& target,
                  const std::string& placeholder, const std::string& help) {
    app.add_option(name, target, help)->type_name(placeholder)->allow_extra_args(false)->take_all();
}

template <class Number>
void add_number(CLI::App& app, const std::string& name, Number& target, std::uint64_t least,
                std::uint64_t most, const std::string& help) {
    app.add_option(name, target, help)->type_name("N")->transform(number_between(least, most));
}

template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& target,
                const std::map<std::string, Choice>& choices, const std::string& help) {
    app.add_option_function<std::string>(
           name, [&target, choices](const std::string& word) { target = choices.at(word); }, help)
        ->type_name("NAME")
        ->check(CLI::IsMember(choices).description(""));
}

void add_off_switch(CLI::App& app, std::string_view name, bool& target, std::string_view help) {
    app.add_flag_callback(
        fmt::format("--no-{}", name), [&target] { target = false; }, std::string(help));
}

void start_group(CLI::App& app, const std::string& name) {
    app.option_defaults()->group(name);
}

void add_pure_option(CLI::App& app, Options& options) {
    add_repeated(app, "--pure", options.pure_functions, "NAME",
                 "An external function whose result depends on its scalar arguments alone");
}

void add_build_options(CLI::App& app, Options& options) {
    add_text(app, "-p", options.build_directory, "BUILD_DIR",
             "Take each file's flags from compile_commands.json there");
    add_repeated(app, "--target", options.targets, "NAME",
                 "With -p: the source files of this CMake or Meson target");
    add_repeated(app, "--drop-flag", options.dropped_flags, "FLAG",
                 "With -p: leave out this flag of the build");
}

void add_leniency_options(CLI::App& app, Options& options) {
    std::map<std::string, frontend::VolatileAccess> accesses;
    for (const frontend::VolatileAccess access : frontend::volatile_accesses) {
        accesses.emplace(name_of(access), access);
    }
    add_choice(app, "--volatile", options.leniency.volatile_access, accesses,
               "What a volatile access is: plain (default), relaxed or acquire-release");
    add_repeated(app, "--suppressions", options.suppression_files, "FILE",
                 "Tolerate the races that match ThreadSanitizer's race: lines in this file");
    std::map<std::string, bool runtime::Settings::*> kinds;
    for (const IgnorableKind& each : ignorable_kinds) {
        kinds.emplace(name_of(each.kind), each.is_checked);
    }
    const auto ignore = [&options, kinds](const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            options.exploration.settings.*kinds.at(name) = false;
        }
        follow_settings(options.leniency, options.exploration.settings);
    };
    app.add_option_function<std::vector<std::string>>(
           "--ignore", ignore,
           "Do not look for data-race, uninitialized-read, deadlock, livelock or lock-misuse")
        ->type_name("KIND")
        ->allow_extra_args(false)
        ->take_all()
        ->check(CLI::IsMember(kinds).description(""));
}

void add_program_options(CLI::App& app, Options& options) {
    app.add_option("files", options.files, "The program's C and C++ files")
        ->type_name("")
        ->take_all();
    start_group(app, "The program");
    add_build_options(app, options);
    add_text(app, "--entry", options.entry, "FUNCTION", "Start there instead of at main");
    add_repeated(app, "--arg", options.arguments, "TEXT", "The program's next argument");
    add_pure_option(app, options);
}

void add_run_options(CLI::App& app, Options& options) {
    start_group(app, "Running");
    app.add_option("--timeout", options.timeout_seconds, "Then stop, and report what is known")
        ->type_name("SECONDS")
        ->check(positive_seconds());
    add_number(app, "--memory-limit", options.memory_megabytes, 1, std::uint64_t{1} << 32,
               "Stop at N megabytes (default: three quarters of the machine's)");
    add_text(app, "--cc", options.compiler, "COMPILER",
             "The C compiler that builds the instrumented program");
    start_group(app, "Results");
    for (const ReportFormat& format : report_formats) {
        add_text(app, fmt::format("--{}", format.name), options.reports[format.name], "FILE",
                 std::string(format.help));
    }
    app.add_flag("--full-trace", options.full_trace, "Leave no step out of a long trace");
    app.add_flag("--stats", options.stats, "Show counts, and where the time went");
}

void add_coverage_options(CLI::App& app, Options& options) {
    add_text(app, "--out", options.out, "DIR",
             "Where schedules and reports go (default: plait-out)");
    app.add_flag("--coverage", options.coverage,
                 "Write DIR/report.html and DIR/coverage.info (lcov)");
}

void add_semantics_options(CLI::App& app, runtime::Settings& settings, runtime::MemoryModel usual) {
    start_group(app, "What is checked");
    std::map<std::string, runtime::MemoryModel> models;
    for (const auto model : memory_models) {
        models.emplace(name_of(model), model);
    }
    app.preparse_callback([&settings, usual](std::size_t) { settings.model = usual; });
    add_choice(
        app, "--model", settings.model, models,
        fmt::format("The memory model: sc, tso (x86) or rc11 (C11) (default: {})", name_of(usual)));
    add_number(app, "--unroll", settings.unroll, 1, std::numeric_limits<std::int32_t>::max(),
               fmt::format("Bound on loops and recursion that the schedule decides (default: {})",
                           settings.unroll));
    add_off_switch(app, "races", settings.races, "Let plain accesses race");
    app.add_flag("--spurious-wakeups", settings.spurious_wakeups,
                 "Let a wait on a condition variable return unsignalled, twice a thread");
    app.add_flag("--weak-cas-failures", settings.weak_cas_failures,
                 "Let a weak compare-and-swap fail for no reason");
    add_number(app, "--allocation-failures", settings.allocation_failures, 0,
               std::numeric_limits<std::int32_t>::max(),
               "Let up to this many allocations of a run fail (default: 0)");
    app.add_flag("--reuse-addresses", settings.reuses_addresses,
                 "Let an allocation get the address of any freed block of its size");
    app.add_flag("--leaks", settings.leaks,
                 "Report a heap block that nothing points to when the program ends");
}

void add_jobs_option(CLI::App& app, unsigned& jobs) {
    const auto validate = [](std::string& text) -> std::string {
        if (text == "auto") {
            text = std::to_string(available_cores());
        }
        const CLI::Validator number = number_between(1, std::numeric_limits<std::uint16_t>::max());
        const std::string fault = number(text);
        return fault.empty() ? fault : fault + ", or auto";
    };
    app.add_option(
           "--jobs", jobs,
           "Cores to use, or auto for all that the machine or container allows (default: 1)")
        ->type_name("N")
        ->transform(CLI::Validator(validate, ""));
}

void add_search_options(CLI::App& app, ExplorationOptions& exploration) {
    start_group(app, "The search");
    add_choice(app, "--engine", exploration.engine,
               {{"auto", Engine::automatic},
                {"sat", Engine::sat},
                {"search", Engine::search},
                {"layers", Engine::layers},
                {"look-ahead", Engine::look_ahead},
                {"sets", Engine::sets}},
               "What looks for goals: auto (default), sat or search; or the search with one method "
               "first: layers, look-ahead or sets");
    app.add_flag("--keep-going", exploration.keep_going,
                 "Go on after a violation, and list each distinct one");
    add_off_switch(app, "warmup", exploration.warmup,
                   "No random runs: every schedule after the first comes from the solver");
    add_number(app, "--seed", exploration.seed, 0, std::numeric_limits<std::uint64_t>::max(),
               "Of the random runs (default: 0)");
    add_jobs_option(app, exploration.jobs);
    start_group(app, "Reductions (turning one off never changes a verdict)");
    for (const encoder::ReductionSwitch& reduction : encoder::reduction_switches) {
        add_off_switch(app, reduction.name, exploration.reductions.*reduction.member,
                       reduction.help);
    }
    for (const std::string_view name : encoder::retired_switches) {
        app.add_flag(fmt::format("--no-{}", name))->group("");
    }
}

void add_repair_switch(CLI::App& app, Options& options) {
    add_off_switch(app, "repair", options.repair,
                   "Do not look for memory orders or fences that remove a violation");
}

CLI::App& add_command(CLI::App& app, Options& options, Command command, const std::string& name,
                      const std::string& help) {
    return *app.add_subcommand(name, help)->callback([&options, command] {
        options.command = command;
    });
}

void add_check(CLI::App& parent, Options& options) {
    CLI::App& app = add_command(parent, options, Command::check, "check",
                                "Prove that no schedule breaks a program, or find one that does");
    app.footer(check_footer);
    add_program_options(app, options);
    add_semantics_options(app, options.exploration.settings, runtime::MemoryModel::sc);
    add_leniency_options(app, options);
    add_run_options(app, options);
    add_coverage_options(app, options);
    app.add_flag("--export-schedules", options.export_schedules,
                 "Write schedules that reach every behaviour found to DIR/schedules");
    add_text(app, "--graphviz", options.graphviz, "FILE", "Write the event graph for `dot`");
    add_text(app, "--problem", options.problem, "FILE", "Write the last problem as text");
    add_text(app, "--dimacs", options.dimacs, "FILE", "Write the formula that closed the search");
    add_text(app, "--certify", options.certificate_folder, "DIR",
             "Write that formula and a DRAT proof of it, for an outside checker");
    app.add_flag("--show-output", options.show_output,
                 "Copy the output of one run to standard error");
    add_text(app, "--save-output", options.saved_output, "FILE", "Write that output to a file");
    app.add_flag("--list-outputs", options.list_outputs,
                 "List the distinct outputs of all runs in the JSON report");
    add_repair_switch(app, options);
    add_search_options(app, options.exploration);
}

void add_relax(CLI::App& parent, Options& options) {
    CLI::App& app = add_command(parent, options, Command::relax, "relax",
                                "Print a patch with the weakest memory orders that still verify");
    app.footer(relax_footer);
    add_program_options(app, options);
    add_semantics_options(app, options.exploration.settings, runtime::MemoryModel::rc11);
    add_leniency_options(app, options);
    add_run_options(app, options);
    add_text(app, "--patch", options.patch, "FILE", "Write the patch there");
    add_text(app, "--out", options.out, "DIR", "Where a violation is saved (default: plait-out)");
    add_repair_switch(app, options);
    add_search_options(app, options.exploration);
}

/// Standard output gets the patch, unless a report has taken it.
void choose_patch_file(Options& options) {
    const auto destinations = std::views::values(options.reports);
    if (options.command == Command::relax && options.patch.empty() &&
        std::ranges::count(destinations, "-") == 0) {
        options.patch = "-";
    }
}

void add_replay(CLI::App& parent, Options& options) {
    CLI::App& app =
        add_command(parent, options, Command::replay, "replay", "Run a saved schedule again");
    app.footer(replay_footer);
    add_text(app, "schedule", options.schedule, "",
             "A file that `check` saved, or a folder of them")
        ->required();
    app.add_option("files", options.files,
                   "Source files that replace the saved ones and their flags")
        ->type_name("")
        ->take_all();
    start_group(app, "The program");
    add_build_options(app, options);
    add_text(app, "--program", options.program, "FILE",
             "Run your own build of what `instrument` prints");
    add_text(app, "--directory", options.directory, "DIR",
             "Replaces the directory of the check, if the sources have moved");
    add_pure_option(app, options);
    add_run_options(app, options);
    add_coverage_options(app, options);
    start_group(app, "Debugging");
    app.add_flag("--gdb", options.gdb, "Run it in gdb, which stops at the failure")
        ->excludes("--program");
    add_repeated(app, "--gdb-arg", options.gdb_arguments, "WORD", "gdb's next argument");
}

void add_instrument(CLI::App& parent, Options& options) {
    CLI::App& app = add_command(parent, options, Command::instrument, "instrument",
                                "Print the instrumented C that `check` compiles");
    app.footer(instrument_footer);
    add_text(app, "-o", options.instrumented, "OUT.c", "Write it there");
    add_program_options(app, options);
    add_leniency_options(app, options);
}

const CLI::App* find_command(const CLI::App& app, const std::string& name) {
    const auto found =
        app.get_subcommands([&](const CLI::App* command) { return command->get_name() == name; });
    return found.empty() ? nullptr : found.front();
}

/// Moves the compiler's flags to `flags`, in order, and returns the other words. CLI11 cannot do
/// this: it would read `-pthread` as `-p thread`.
std::vector<std::string> separate_flags(const CLI::App& command, std::span<const std::string> words,
                                        Flags& flags) {
    std::vector<std::string> own;
    while (!words.empty() && words.front() != "--") {
        const std::string& word = words.front();
        if (is_common_flag(word)) {
            flags.push_back(take_flag(words));
            continue;
        }
        const CLI::Option* option =
            word.starts_with('-') ? command.get_option_no_throw(word.substr(0, word.find('=')))
                                  : nullptr;
        if (word.starts_with('-') && option == nullptr) {
            throw Refusal(fmt::format(
                "`plait {0}` has no option {1}; see `plait {0} --help`, and put flags for the "
                "compiler after `--`",
                command.get_name(), word));
        }
        const bool value_follows = option != nullptr && option->get_items_expected_min() > 0 &&
                                   word.find('=') == std::string::npos && words.size() > 1;
        const std::size_t count = value_follows ? 2 : 1;
        std::ranges::copy(words.first(count), std::back_inserter(own));
        words = words.subspan(count);
    }
    if (!words.empty()) {
        std::ranges::copy(parse_flags(expand_response_files(words.subspan(1), ".")),
                          std::back_inserter(flags));
    }
    return own;
}

void validate(const Options& options) {
    if (!options.targets.empty() && options.build_directory.empty()) {
        throw Refusal("--target needs -p and the folder that CMake builds in");
    }
    if (!options.dropped_flags.empty() && options.build_directory.empty()) {
        throw Refusal("--drop-flag is for the flags that -p finds");
    }
    if (options.command != Command::replay && options.files.empty() &&
        options.build_directory.empty()) {
        throw Refusal("name the program's C or C++ files, as in `plait check queue.c test.c`");
    }
    if (!uses_solver(options.exploration.engine) &&
        !(options.dimacs.empty() && options.certificate_folder.empty())) {
        throw Refusal("--dimacs and --certify need the solver; leave out --engine search");
    }
    for (const auto& [format, destination] : options.reports) {
        if (options.gdb && destination == "-") {
            throw Refusal(fmt::format("--{} and --gdb cannot both take standard output", format));
        }
    }
    if (!options.gdb && !options.gdb_arguments.empty()) {
        throw Refusal("--gdb-arg needs --gdb");
    }
    if (!options.directory.empty() && !(options.files.empty() && options.targets.empty())) {
        throw Refusal("--directory is for the saved files; leave it out, or name no source file");
    }
    // Refuses the flags that it cannot place.
    Recipe().add(options.flags);
}

}  // namespace

Options parse_options(std::span<const std::string> words) {
    Options options;
    CLI::App app("plait: a model checker for concurrent C", "plait");
    app.option_defaults()->take_last();
    app.get_formatter()->column_width(28);
    app.set_version_flag("--version", fmt::format("plait {}", configuration::version));
    app.require_subcommand(1);
    add_check(app, options);
    add_relax(app, options);
    add_replay(app, options);
    add_instrument(app, options);
    app.footer(main_footer);

    std::vector<std::string> own(words.begin(), words.end());
    if (const CLI::App* command = words.empty() ? nullptr : find_command(app, words.front())) {
        own = separate_flags(*command, words, options.flags);
    } else if (words.empty() || !words.front().starts_with('-')) {
        throw Refusal(
            "start with a command: check, relax, replay or instrument; see `plait --help`");
    }
    std::ranges::reverse(own);
    try {
        app.parse(own);
        validate(options);
        choose_patch_file(options);
    } catch (const CLI::CallForHelp&) {
        options.text = app.help();
    } catch (const CLI::CallForVersion&) {
        options.text = app.version() + "\n";
    } catch (const CLI::ParseError& error) {
        throw Refusal(fmt::format("{}; see `plait --help`", error.what()));
    }
    return options;
}

std::string json_destination(std::span<const std::string> words) {
    constexpr std::string_view joined = "--json=";
    std::string destination;
    for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
        if (words[i].starts_with(joined)) {
            destination = words[i].substr(joined.size());
        } else if (words[i] == "--json" && i + 1 < words.size()) {
            destination = words[++i];
        } else if (words[i] == "--arg") {
            ++i;
        }
    }
    return destination;
}

}  // namespace plait::drivers
