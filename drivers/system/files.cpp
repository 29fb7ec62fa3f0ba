#include "drivers/system/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "drivers/system/refusal.hpp"
#include "drivers/system/worker_status.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string_view action, const fs::path& path,
                         std::error_code cause = {errno, std::generic_category()}) {
    throw Refusal(fmt::format("cannot {} {}: {}", action, path.string(), cause.message()));
}

void write_in_place(const fs::path& path, std::string_view text, const fs::path& shown) {
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file) {
        refuse("write", shown);
    }
}

fs::path system_temporary_folder() {
    std::error_code failure;
    fs::path folder = fs::temp_directory_path(failure);
    if (failure) {
        refuse("use the folder in", "TMPDIR", failure);
    }
    return folder;
}

}  // namespace

void require_readable(const fs::path& path) {
    if (access(path.c_str(), R_OK) != 0) {
        refuse("read", path);
    }
    if (!fs::is_regular_file(path)) {
        throw Refusal(fmt::format("cannot read {}: it is {}", path.string(),
                                  fs::is_directory(path) ? "a folder" : "not a regular file"));
    }
}

std::string read_file(const fs::path& path) {
    require_readable(path);
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(text).str();
}

void write_file(const fs::path& path, std::string_view text) {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        write_in_place(path, text, path);
        return;
    }
    const fs::path target = fs::weakly_canonical(fs::absolute(path), failure);
    if (failure) {
        refuse("write", path, failure);
    }
    const TemporaryFolder drafts(target.parent_path());
    write_in_place(drafts.path() / "draft", text, path);
    fs::rename(drafts.path() / "draft", target, failure);
    if (failure) {
        refuse("write", path, failure);
    }
}

void make_folder(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) {
        refuse("make the folder", folder, failure);
    }
}

fs::path write_numbered_file(const fs::path& folder, std::string_view stem, std::string_view text) {
    make_folder(folder);
    std::error_code failure;
    const TemporaryFolder drafts(folder);
    write_in_place(drafts.path() / "draft", text, folder);
    for (unsigned number = 1;; ++number) {
        // Unlike a rename, a link fails if another check took the name first.
        fs::path path = folder / fmt::format("{}-{}.json", stem, number);
        fs::create_hard_link(drafts.path() / "draft", path, failure);
        if (!failure) {
            return path;
        }
        if (failure != std::errc::file_exists) {
            refuse("write", path, failure);
        }
    }
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(system_temporary_folder()) {}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    std::string name = fs::absolute(parent) / ".plait-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        refuse("write in", parent);
    }
    path_ = name;
    if (auto& noted = worker_status->temporary_folder; noted.front() == '\0') {
        name.copy(noted.data(), noted.size() - 1);
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    if (auto& noted = worker_status->temporary_folder; path_.native() == noted.data()) {
        noted = {};
    }
}

}  // namespace plait::drivers
