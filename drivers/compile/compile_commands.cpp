#include "drivers/compile/compile_commands.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>

#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"
#include "frontend/language.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;
using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;

std::unique_ptr<CompilationDatabase> load(const fs::path& path) {
    if (std::error_code missing; !fs::exists(path, missing)) {
        throw Refusal(fmt::format(
            "{} does not exist; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            path.string()));
    }
    require_readable(path);
    std::string failure;
    auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
        path.string(), failure, clang::tooling::JSONCommandLineSyntax::Gnu);
    if (!database) {
        throw Refusal(fmt::format("{} is no compilation database: {}", path.string(), failure));
    }
    return database;
}

[[noreturn]] void ask_for_files(const CompilationDatabase& database, const fs::path& path) {
    constexpr std::size_t most_listed = 20;
    std::vector<std::string> files = database.getAllFiles();
    std::erase_if(files, [](const std::string& file) { return !frontend::is_source_file(file); });
    if (files.empty()) {
        throw Refusal(fmt::format("{} lists no C or C++ file", path.string()));
    }
    std::ranges::sort(files);
    if (const std::size_t count = files.size(); count > most_listed) {
        files.resize(most_listed);
        files.push_back(fmt::format("and {} more", count - most_listed));
    }
    throw Refusal(
        fmt::format("name the file with the entry function, and the files it calls into; {} "
                    "lists:\n  {}",
                    path.string(), fmt::join(files, "\n  ")));
}

/// Words that are no flags name the compiler, its launcher and the file; and a compiler that only
/// compiles ignores flags for the linker.
bool is_for_front_end(const Flag& flag, const CompileCommand& command) {
    switch (use_of(flag)) {
        // The build's compiler may warn about other things than Clang does.
        case FlagUse::front_end: return !flag.name.starts_with("-Werror");
        case FlagUse::linker:
        case FlagUse::required_symbol:
        case FlagUse::none:
        case FlagUse::file: return false;
        case FlagUse::unsupported: break;
    }
    throw Refusal(
        fmt::format("{} is built with {}, which Clang cannot follow and which may change what the "
                    "program means; if it does not, add --drop-flag {}",
                    command.Filename, shell_command(words_of({flag})), shell_command({flag.name})));
}

Source source_of(const CompileCommand& command, const ProgramOptions& options) {
    const fs::path inside = fs::path(command.Directory).lexically_relative(fs::current_path());
    Source source{.path = command.Filename,
                  .directory = inside.empty() || *inside.begin() == ".."
                                   ? fs::absolute(command.Directory)
                                   : inside,
                  .flags = {}};
    for (Flag& flag : parse_flags(expand_response_files(command.CommandLine, source.directory))) {
        if (std::ranges::count(options.dropped_flags, flag.name) == 0 &&
            is_for_front_end(flag, command)) {
            source.flags.push_back(std::move(flag));
        }
    }
    source.flags.push_back({"-Wno-unknown-warning-option"});
    return source;
}

/// Empty unless the command compiles C or C++.
std::string object_file(const CompileCommand& command) {
    const std::vector<std::string>& words = command.CommandLine;
    const auto output = std::ranges::find(words, "-o");
    return frontend::is_source_file(command.Filename) && words.end() - output >= 2 ? output[1] : "";
}

/// CMake names the target in the path of each object file. Empty if this is none of its source
/// files.
fs::path object_folder(const CompileCommand& command, const std::string& target) {
    const std::string folder = fmt::format("CMakeFiles/{}.dir/", target);
    const std::string object = object_file(command);
    const std::size_t position = object.find(folder);
    return position == std::string::npos
               ? fs::path()
               : fs::path(command.Directory) / object.substr(0, position) / folder;
}

/// Meson puts the objects of a program or library in `FILE.p`. A shared one's version may be left
/// out of `target`.
bool is_of_meson_target(const CompileCommand& command, const std::string& target) {
    const fs::path folder = fs::path(object_file(command)).parent_path().filename();
    return folder.extension() == ".p" &&
           (folder.stem() == target ||
            (target.ends_with(".so") && folder.string().starts_with(target + ".")));
}

/// The database does not say, but what CMake writes for Make or for Ninja does.
bool is_static_library(const CompileCommand& command, const std::string& target) {
    if (is_of_meson_target(command, target)) {
        return target.ends_with(".a");
    }
    std::error_code missing;
    if (fs::exists(object_folder(command, target) / "cmake_clean_target.cmake", missing)) {
        return true;
    }
    const std::string heading =
        fmt::format("# Object build statements for STATIC_LIBRARY target {}\n", target);
    const fs::path root = command.Directory;
    for (const fs::path& folder : {root, root / "CMakeFiles"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
            if (entry.path().extension() == ".ninja" &&
                read_file(entry).find(heading) != std::string::npos) {
                return true;
            }
        }
    }
    return false;
}

/// `word` is NAME, NAME:whole or NAME:archive. Returns whether the target has a source file.
bool add_target(const CompilationDatabase& database, const std::string& word,
                const ProgramOptions& options, std::vector<Source>& sources) {
    const bool whole = word.ends_with(":whole");
    const bool archive = word.ends_with(":archive");
    const std::string target = whole || archive ? word.substr(0, word.rfind(':')) : word;
    std::vector<CompileCommand> commands = database.getAllCompileCommands();
    std::erase_if(commands, [&](const CompileCommand& command) {
        return object_folder(command, target).empty() && !is_of_meson_target(command, target);
    });
    if (commands.empty()) {
        return false;
    }
    const bool has_members = archive || (!whole && is_static_library(commands.front(), target));
    for (const CompileCommand& command : commands) {
        const auto known = std::ranges::find(sources, command.Filename, &Source::path);
        if (known == sources.end()) {
            sources.push_back(source_of(command, options));
            sources.back().archive = has_members ? target : "";
        } else if (!has_members && !known->archive.empty()) {
            *known = source_of(command, options);
        }
    }
    return true;
}

/// A test that is not part of the build has to see the library's headers as the library does.
void add_unlisted(const std::map<std::ptrdiff_t, std::string>& files_by_position,
                  std::vector<Source>& sources) {
    const Source lender = sources.front();
    for (const auto& [position, file] : files_by_position) {
        const fs::path folder =
            fs::relative(fs::absolute(file).parent_path(), fs::current_path() / lender.directory);
        sources.insert(sources.begin() + position,
                       {.path = folder / fs::path(file).filename(),
                        .directory = lender.directory,
                        .flags = lender.flags,
                        .flags_from = fs::path(lender.path).filename()});
    }
}

}  // namespace

std::vector<Source> sources_from_build(const ProgramOptions& options) {
    const fs::path build_directory = options.build_directory;
    std::error_code missing;
    const fs::path path =
        build_directory.extension() == ".json" || fs::is_regular_file(build_directory, missing)
            ? build_directory
            : build_directory / "compile_commands.json";
    const auto database = load(path);
    if (options.files.empty() && options.targets.empty()) {
        ask_for_files(*database, path);
    }
    std::vector<Source> sources;
    std::map<std::ptrdiff_t, std::string> unlisted;
    for (const std::string& file : options.files) {
        require_readable(file);
        const auto commands =
            database->getCompileCommands(fs::absolute(file).lexically_normal().string());
        if (commands.empty()) {
            unlisted.emplace(std::ssize(sources) + std::ssize(unlisted), file);
        } else {
            sources.push_back(source_of(commands.front(), options));
        }
    }
    for (const std::string& target : options.targets) {
        if (!add_target(*database, target, options, sources)) {
            throw Refusal(fmt::format(
                "{} lists no C or C++ file of a CMake target {}; name a target of Meson's by "
                "its file, as in libqueue.a or libqueue.so",
                path.string(), target));
        }
    }
    if (sources.empty()) {
        throw Refusal(
            fmt::format("{} has no entry for {}; also name a file or --target of the build, whose "
                        "flags it then takes, or give its flags without -p",
                        path.string(), options.files.front()));
    }
    add_unlisted(unlisted, sources);
    // With nothing but libraries, the first one is the program.
    if (std::ranges::count(sources, "", &Source::archive) == 0) {
        const std::string first = sources.front().archive;
        for (Source& source : sources) {
            if (source.archive == first) {
                source.archive.clear();
            }
        }
    }
    return sources;
}

}  // namespace plait::drivers
