#include "drivers/schedules/provenance.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SHA256.h>

#include <set>

#include "drivers/system/configuration.hpp"

namespace plait::drivers {
namespace {

std::string sha256(llvm::StringRef text) {
    return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), true);
}

std::set<std::filesystem::path> files_with_code(const Recipe& recipe,
                                                const frontend::SiteTable& sites) {
    std::set<std::string_view> names;
    for (const frontend::Site& site : sites) {
        if (!site.in_library) {
            names.insert(site.file);
        }
    }
    std::set<std::filesystem::path> files;
    std::set<std::filesystem::path> directories{recipe.directory};
    for (const Source& source : recipe.sources) {
        files.insert(recipe.directory_of(source) / source.path);
        directories.insert(recipe.directory_of(source));
    }
    for (const std::filesystem::path& directory : directories) {
        for (const std::string_view name : names) {
            files.insert(directory / name);
        }
    }
    return files;
}

}  // namespace

std::string sources_digest(Recipe recipe, const frontend::SiteTable& sites) {
    // A set, so that neither the files' names nor the order of the sites counts.
    std::set<std::string> contents;
    for (const std::filesystem::path& path : files_with_code(recipe, sites)) {
        if (std::error_code missing; std::filesystem::is_regular_file(path, missing)) {
            if (const auto file = llvm::MemoryBuffer::getFile(path.string())) {
                contents.insert(sha256((*file)->getBuffer()));
            }
        }
    }
    take_unsaveable_flags(recipe);
    const llvm::StringRef separator("\0", 1);
    std::string text = llvm::join(contents, separator);
    for (const Source& source : recipe.sources) {
        text += sha256(llvm::join(words_of(source.flags), separator));
    }
    return sha256(text + sha256(llvm::join(recipe.arguments, separator)) + recipe.entry);
}

Change change_since(const ScheduleFile& file, const Recipe& recipe,
                    const frontend::Program& program) {
    if (program.fingerprint == file.fingerprint) {
        return Change::none;
    }
    if (!file.provenance) {
        return Change::unknown;
    }
    const bool same_plait = file.provenance->plait_version == configuration::version;
    const bool same_sources = file.provenance->sources == sources_digest(recipe, program.sites);
    // If both are the same, the change is in a header of macros, or in an unreleased plait.
    return same_plait == same_sources ? Change::unknown
           : same_plait               ? Change::by_user
                                      : Change::by_plait;
}

}  // namespace plait::drivers
