#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// These throw a Refusal that names the file and the cause.
namespace plait::drivers {

/// Refuses unless `path` is a regular file that can be read.
void require_readable(const std::filesystem::path& path);
std::string read_file(const std::filesystem::path& path);

/// Replaces the file in one step. A device or a pipe is written to instead.
void write_file(const std::filesystem::path& path, std::string_view text);

/// With its parents, unless it exists.
void make_folder(const std::filesystem::path& folder);

/// Makes `folder/stem-N.json` in one step, with the first N that is free, and the folder if need
/// be.
std::filesystem::path write_numbered_file(const std::filesystem::path& folder,
                                          std::string_view stem, std::string_view text);

/// A private folder that is removed with all it holds.
class TemporaryFolder {
public:
    /// In TMPDIR.
    TemporaryFolder();
    explicit TemporaryFolder(const std::filesystem::path& parent);
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace plait::drivers
