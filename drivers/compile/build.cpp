#include "drivers/compile/build.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <thread>
#include <unordered_map>

#include "drivers/compile/archives.hpp"
#include "drivers/compile/compile_commands.hpp"
#include "drivers/compile/link_flags.hpp"
#include "drivers/system/configuration.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/process.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/scoped_timer.hpp"
#include "drivers/system/worker_status.hpp"
#include "frontend/native_build.hpp"
#include "frontend/parallel.hpp"
#include "frontend/printing/parts.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;

constexpr const char* source_name = "instrumented.c";

bool has_abandoned_front_end = false;

frontend::Input input_of(const Recipe& recipe) {
    frontend::Input input{.files = {},
                          .library = installed("share/plait/library"),
                          .entry = recipe.entry,
                          .arguments = recipe.arguments,
                          .pure_functions = recipe.pure_functions};
    for (const Source& source : recipe.sources) {
        const fs::path directory = recipe.directory_of(source);
        require_readable(directory == fs::current_path() ? fs::path(source.path)
                                                         : directory / source.path);
        input.files.push_back({source.path, words_of(source.flags), directory});
    }
    input.keeps_idle_values = recipe.keeps_idle_values;
    input.moves_seq_cst_loads = recipe.moves_seq_cst_loads;
    input.leniency = recipe.leniency;
    input.lowers_c_as_cxx = std::getenv("PLAIT_LOWER_C_AS_CXX") != nullptr;
    return input;
}

/// Reports name files from the current directory where they can, or as the user spelled them.
void shorten_paths(frontend::Program& program, const Recipe& recipe) {
    const std::string here = fs::current_path().string() + "/";
    std::unordered_map<std::string, std::string> shortened;
    for (const Source& source : recipe.sources) {
        shortened.emplace(source.path, source.path);
    }
    const auto shorten = [&](auto& site) {
        const auto [entry, is_new] = shortened.try_emplace(site.file);
        if (is_new) {
            const std::size_t skipped = site.file.starts_with(here) ? here.size() : 0;
            entry->second = fs::path(site.file.substr(skipped)).lexically_normal();
        }
        site.file = entry->second;
    };
    std::ranges::for_each(program.sites, shorten);
    std::ranges::for_each(program.refusals, shorten);
    std::ranges::for_each(program.probes, shorten, &frontend::Probe::site);
    std::ranges::for_each(program.removed_assertions, shorten);
    std::ranges::for_each(program.labels, shorten, &frontend::Label::place);
    for (frontend::Knob& knob : program.knobs.all) {
        std::ranges::for_each(knob.uses, shorten, &frontend::KnobUse::site);
    }
    std::ranges::for_each(program.knobs.others, shorten, &frontend::KnobUse::site);
}

void add_run_path(std::vector<std::string>& words, const fs::path& folder) {
    words.insert(words.end(), {"-Xlinker", "-rpath", "-Xlinker", folder});
}

std::vector<std::string> link_arguments(const Flags& link_flags, const fs::path& executable) {
    const fs::path runtime = installed("lib/libplait-runtime.so");
    std::vector<std::string> words{"-o", executable, runtime};
    add_run_path(words, runtime.parent_path());
    const Flags flags = with_absolute_paths(link_flags);
    std::ranges::copy(words_of(flags), std::back_inserter(words));
    for (const auto& [name, values] : flags) {
        if (name == "-L") {
            add_run_path(words, values.front());
        } else if (!name.starts_with('-')) {
            add_run_path(words, fs::path(name).parent_path());
        }
    }
    words.emplace_back("-lm");
    return words;
}

struct CompilerResult {
    int status = 0;
    std::string output;
};

/// Builds with the Clang that plait has loaded, on all cores if the program is large.
Launch clang_launch(const frontend::Program& program, const std::vector<std::string>& flags,
                    std::vector<std::string> to_link, const fs::path& folder) {
    std::vector<std::vector<std::string>> to_compile;
    for (const std::string& part : frontend::parts_of(program, frontend::parallel_threads())) {
        const std::size_t index = to_compile.size();
        const fs::path source =
            folder / (index == 0 ? source_name : fmt::format("part{}.c", index));
        const fs::path object = fs::path(source).replace_extension(".o");
        write_file(source, part);
        std::vector<std::string>& words = to_compile.emplace_back(flags);
        // Clang's own temporary files fail in a folder with a % in its name.
        words.insert(words.end(), {source, "-c", "-fno-temp-file", "-o", object});
        to_link.insert(to_link.begin(), object);
    }
    Launch launch;
    launch.words = {"Clang"};
    launch.body = [to_compile = std::move(to_compile), to_link = std::move(to_link)] {
        return frontend::compile_and_link(to_compile, to_link, std::string(configuration::linker));
    };
    return launch;
}

/// An empty `compiler` stands for the Clang that plait has loaded.
Launch compiler_launch(const std::string& compiler, const frontend::Program& program,
                       const std::vector<std::string>& flags, std::vector<std::string> to_link,
                       const fs::path& folder) {
    if (compiler.empty()) {
        return clang_launch(program, flags, std::move(to_link), folder);
    }
    write_file(folder / source_name, program.source);
    Launch launch;
    launch.words = {compiler};
    std::ranges::copy(flags, std::back_inserter(launch.words));
    launch.words.push_back(folder / source_name);
    std::ranges::move(to_link, std::back_inserter(launch.words));
    return launch;
}

CompilerResult run_compiler(Launch launch, const fs::path& scratch, Watchdog& watchdog) {
    Pipe pipe;
    const Descriptor& output = pipe.reader;
    std::optional<Process> compiler;
    try {
        const Descriptor compiler_end = std::move(pipe.writer);
        launch.variables = {"TMPDIR=" + scratch.string()};
        launch.output = compiler_end.get();
        compiler.emplace(std::move(launch));
    } catch (const std::system_error& error) {
        throw Refusal(
            fmt::format("{}; install that C compiler, or name one with --cc", error.what()));
    }
    CompilerResult result;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 1; count > 0;) {
        compiler->await(output.get(), watchdog);
        count = checked(read(output.get(), buffer.data(), buffer.size()),
                        "cannot read the compiler's output");
        result.output.append(buffer.data(), static_cast<std::size_t>(count));
    }
    result.status = compiler->wait();
    return result;
}

Descriptor open_program(const fs::path& path) {
    worker_status->stage = Stage::running;
    return Descriptor(
        checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the built program"));
}

Descriptor compile(const frontend::Program& program, const Recipe& recipe,
                   const std::string& compiler, Watchdog& watchdog,
                   const std::vector<std::string>& more_words = {}) {
    worker_status->stage = Stage::compiling;
    const TemporaryFolder folder;
    const fs::path executable = folder.path() / "program";
    std::vector<std::string> words{"-O0", "-w", "-pipe", "-I", installed("include")};
    words.insert(words.end(), more_words.begin(), more_words.end());
    const auto [status, output] =
        run_compiler(compiler_launch(compiler, program, words,
                                     link_arguments(recipe.link_flags, executable), folder.path()),
                     folder.path(), watchdog);
    if (status == 0 && fs::exists(executable)) {
        return open_program(executable);
    }
    for (const int lack : {ENOSPC, EDQUOT, EFBIG}) {
        if (const std::string cause = std::generic_category().message(lack);
            output.find(cause) != std::string::npos) {
            throw Refusal(
                fmt::format("cannot build the program in {}: {}; name another folder in TMPDIR",
                            folder.path().parent_path().string(), cause));
        }
    }
    if (compiler.empty() && status == W_EXITCODE(frontend::linker_is_missing, 0)) {
        throw Refusal(
            fmt::format(
                "cannot run the linker {}; install binutils, or name a C compiler with --cc",
                configuration::linker),
            output);
    }
    const std::string failure = fmt::format(
        "{} {}", compiler.empty() ? "Clang or the linker" : compiler, describe_end(status));
    // Instrumented C always builds by itself: only what the user added can be at fault.
    if (compiler.empty() && recipe.link_flags.empty() && recipe.pure_functions.empty()) {
        throw std::runtime_error(
            fmt::format("the instrumented program does not build: {}\n{}", failure, output));
    }
    throw Refusal(fmt::format("the program was not linked: {}; look at {}", failure,
                              compiler.empty() ? "the -l, -L and --pure options" : "--cc"),
                  output);
}

template <class Result>
Result run_front_end(Result (*work)(const frontend::Input&), const frontend::Input& input,
                     Watchdog& watchdog) {
    worker_status->stage = Stage::instrumenting;
    // Clang cannot be stopped, so it gets a thread that can be abandoned.
    std::packaged_task task([work, input] { return work(input); });
    std::future<Result> result = task.get_future();
    std::thread worker(std::move(task));
    while (result.wait_for(Watchdog::poll_interval) != std::future_status::ready) {
        if (watchdog.expired()) {
            worker.detach();
            has_abandoned_front_end = true;
            throw Interrupted{};
        }
    }
    worker.join();
    try {
        return result.get();
    } catch (const frontend::CompileError& error) {
        throw Refusal("the program does not compile", error.what());
    }
}

/// A spec file can add any flag, but those of distributions only harden the code.
std::string warnings_of_spec_files(const Recipe& recipe) {
    std::set<std::string> warnings;
    for (const Source& source : recipe.sources) {
        for (const Flag& flag : source.flags) {
            if (flag.name.starts_with("-specs=") || flag.name.starts_with("--specs=")) {
                warnings.insert(fmt::format(
                    "warning: {} is ignored; give the flags that it adds yourself\n", flag.name));
            }
        }
    }
    return fmt::to_string(fmt::join(warnings, ""));
}

/// What an executable holds to show which program it was built from.
std::string stamp_of(const frontend::Program& program) {
    return "plait program " + program.fingerprint;
}

frontend::Program instrument_for_report(const Recipe& recipe, Watchdog& watchdog, Report& report,
                                        bool coverage = false) {
    const ScopedTimer timer(report.stats.instrumenting_seconds);
    frontend::Program program = instrument(recipe, watchdog, coverage);
    shorten_paths(program, recipe);
    report.diagnostics += program.warnings;
    report.stand_ins = program.stand_ins;
    report.has_pure_functions = !recipe.pure_functions.empty();
    std::ranges::move(omissions_of(program, recipe.leniency), std::back_inserter(report.omissions));
    for (const frontend::Tolerance& tolerance : program.tolerances) {
        if (tolerance.places.empty() && !report.replay) {
            report.notes.push_back(fmt::format(
                "the suppression {} matches no function, file or variable that the program uses",
                tolerance.name));
        }
    }
    for (const Source& source : recipe.sources) {
        if (!source.flags_from.empty()) {
            report.notes.push_back(
                fmt::format("the build does not compile {}, so it has the flags of {}",
                            fs::path(source.path).filename().string(), source.flags_from));
        }
    }
    return program;
}

BuiltProgram build_variant(const frontend::Input& input, const Recipe& recipe,
                           const std::string& compiler, Watchdog& watchdog) {
    frontend::Program program = run_front_end(frontend::instrument, input, watchdog);
    shorten_paths(program, recipe);
    Descriptor executable = compile(program, recipe, compiler, watchdog);
    return {std::move(program), std::move(executable)};
}

}  // namespace

bool front_end_was_abandoned() {
    return has_abandoned_front_end;
}

fs::path installed(const fs::path& part) {
    fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / part;
    if (!fs::exists(path)) {
        throw std::runtime_error(
            fmt::format("{} is missing; build or install plait again", path.string()));
    }
    return path;
}

Recipe recipe_of(const ProgramOptions& options) {
    Recipe recipe{.directory = fs::current_path(),
                  .sources = {},
                  .link_flags = {},
                  .entry = options.entry,
                  .arguments = options.arguments,
                  .pure_functions = options.pure_functions,
                  .leniency = options.leniency};
    if (options.build_directory.empty()) {
        for (const std::string& file : options.files) {
            // A compiler would read `@name` as a file of flags.
            recipe.sources.push_back({file.starts_with('@') ? "./" + file : file, {}, {}});
        }
        recipe.add(options.flags);
    } else {
        recipe.sources = sources_from_build(options);
        // The CMake functions pass the build's link flags on the command line.
        Flags flags = options.flags;
        std::erase_if(flags, [&](const Flag& flag) {
            return use_of(flag) == FlagUse::linker &&
                   std::ranges::count(options.dropped_flags, flag.name) != 0;
        });
        recipe.add(with_absolute_paths(std::move(flags)));
    }
    return recipe;
}

Recipe without_unused_members(Recipe recipe, Watchdog& watchdog) {
    if (std::ranges::all_of(recipe.sources, &std::string::empty, &Source::archive)) {
        return recipe;
    }
    std::vector<LinkInput> inputs;
    for (frontend::ObjectSymbols& symbols :
         run_front_end(frontend::object_symbols, input_of(recipe), watchdog)) {
        inputs.push_back(
            {std::move(symbols), std::exchange(recipe.sources[inputs.size()].archive, {})});
    }
    std::set<std::string> required{"main", recipe.entry};
    required.insert(recipe.required_symbols.begin(), recipe.required_symbols.end());
    const std::vector<Source> all = std::exchange(recipe.sources, {});
    for (const std::size_t index : linked_inputs(inputs, required)) {
        recipe.sources.push_back(all[index]);
    }
    return recipe;
}

frontend::Program instrument(const Recipe& recipe, Watchdog& watchdog, bool coverage) {
    require_ordinary_linking(recipe.link_flags);
    frontend::Input input = input_of(without_unused_members(recipe, watchdog));
    input.coverage = coverage;
    frontend::Program program = run_front_end(frontend::instrument, input, watchdog);
    program.warnings += warnings_of_spec_files(recipe);
    program.source += fmt::format(
        "__attribute__((used, retain)) static const char _stamp[] = \"{}\";\n", stamp_of(program));
    return program;
}

BuiltProgram build(const Recipe& recipe, const std::string& compiler, Watchdog& watchdog,
                   Report& report, bool coverage) {
    frontend::Program program = instrument_for_report(recipe, watchdog, report, coverage);
    const ScopedTimer timer(report.stats.compiling_seconds);
    Descriptor executable = compile(program, recipe, compiler, watchdog);
    return {std::move(program), std::move(executable)};
}

BuiltProgram build_tunable(const Recipe& recipe, const std::string& compiler, Watchdog& watchdog) {
    frontend::Input input = input_of(without_unused_members(recipe, watchdog));
    input.coverage = input.tunable = true;
    return build_variant(input, recipe, compiler, watchdog);
}

BuiltProgram build_patched(const Recipe& recipe, const std::map<std::string, std::string>& texts,
                           const std::string& compiler, Watchdog& watchdog) {
    frontend::Input input = input_of(without_unused_members(recipe, watchdog));
    for (frontend::SourceFile& file : input.files) {
        file.replaced = texts;
    }
    return build_variant(input, recipe, compiler, watchdog);
}

BuiltProgram adopt(const Recipe& recipe, const fs::path& executable, Watchdog& watchdog,
                   Report& report) {
    const std::string bytes = read_file(executable);
    if (!bytes.starts_with(ELFMAG) || access(executable.c_str(), X_OK) != 0) {
        throw Refusal(fmt::format("{} is no executable", executable.string()));
    }
    frontend::Program program = instrument_for_report(recipe, watchdog, report);
    if (bytes.find(stamp_of(program)) == std::string::npos) {
        throw Refusal(fmt::format(
            "{} was not built from this program as it is now; build what `plait instrument` prints "
            "for the same files and flags",
            executable.string()));
    }
    return {std::move(program), open_program(executable)};
}

Descriptor build_for_debugger(const Recipe& recipe, const frontend::Program& program,
                              const std::string& compiler, Watchdog& watchdog) {
    frontend::Input input = input_of(without_unused_members(recipe, watchdog));
    input.for_debugger = true;
    const frontend::Program twin = run_front_end(frontend::instrument, input, watchdog);
    if (twin.sites.size() != program.sites.size()) {
        throw std::logic_error("the program for the debugger has other sites");
    }
    // GNU C would take some of the user's names, such as `unix`, for its own.
    return compile(twin, recipe, compiler, watchdog, {"-g", "-std=c11"});
}

}  // namespace plait::drivers
