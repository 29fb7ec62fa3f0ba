#include "drivers/compile/compile_commands.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <memory>

#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"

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
    return clang::tooling::expandResponseFiles(std::move(database), llvm::vfs::getRealFileSystem());
}

[[noreturn]] void ask_for_files(const CompilationDatabase& database, const fs::path& path) {
    constexpr std::size_t most_listed = 20;
    std::vector<std::string> files = database.getAllFiles();
    std::erase_if(files, [](const std::string& file) { return !file.ends_with(".c"); });
    if (files.empty()) {
        throw Refusal(fmt::format("{} lists no C file", path.string()));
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

Source source_of(const CompileCommand& command) {
    const fs::path inside = fs::path(command.Directory).lexically_relative(fs::current_path());
    Source source{.path = command.Filename,
                  .directory = inside.empty() || *inside.begin() == ".."
                                   ? fs::absolute(command.Directory)
                                   : inside,
                  .flags = parse_flags(command.CommandLine)};
    // Words that are no flags name the compiler, its launcher and the file. The build's compiler
    // may warn about other things than Clang does, so warnings must not stop the check.
    std::erase_if(source.flags, [](const Flag& flag) {
        return !flag.name.starts_with('-') || flag.name == "--" || is_output_flag(flag) ||
               is_link_flag(flag) || flag.name.starts_with("-Werror");
    });
    source.flags.push_back({"-Wno-unknown-warning-option", std::nullopt});
    return source;
}

/// CMake names the target in the path of each object file. Returns whether it has a C file.
bool add_target(const CompilationDatabase& database, const std::string& target,
                std::vector<Source>& sources) {
    const std::string folder = fmt::format("CMakeFiles/{}.dir/", target);
    bool found = false;
    for (const CompileCommand& command : database.getAllCompileCommands()) {
        const std::vector<std::string>& words = command.CommandLine;
        const auto output = std::ranges::find(words, "-o");
        if (command.Filename.ends_with(".c") && words.end() - output > 1 &&
            output[1].find(folder) != std::string::npos) {
            found = true;
            if (std::ranges::count(sources, command.Filename, &Source::path) == 0) {
                sources.push_back(source_of(command));
            }
        }
    }
    return found;
}

}  // namespace

std::vector<Source> sources_from_build(const fs::path& build_directory,
                                       const std::vector<std::string>& files,
                                       const std::vector<std::string>& targets) {
    std::error_code missing;
    const fs::path path =
        build_directory.extension() == ".json" || fs::is_regular_file(build_directory, missing)
            ? build_directory
            : build_directory / "compile_commands.json";
    const auto database = load(path);
    if (files.empty() && targets.empty()) {
        ask_for_files(*database, path);
    }
    std::vector<Source> sources;
    for (const std::string& file : files) {
        require_readable(file);
        const auto commands =
            database->getCompileCommands(fs::absolute(file).lexically_normal().string());
        if (commands.empty()) {
            throw Refusal(fmt::format(
                "{} has no entry for {}; add the file to the build, or give its flags without -p",
                path.string(), file));
        }
        sources.push_back(source_of(commands.front()));
    }
    for (const std::string& target : targets) {
        if (!add_target(*database, target, sources)) {
            throw Refusal(
                fmt::format("{} lists no C file of a CMake target {}", path.string(), target));
        }
    }
    return sources;
}

}  // namespace plait::drivers
