#include "drivers/system/files.hpp"

#include <sys/resource.h>

#include <csignal>

#include "tests/drivers/assertions.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t entries_in(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

TEST(Files, NumberedFilesNeverReplaceEachOther) {
    const TemporaryFolder scratch;
    const fs::path out = scratch.path() / "new" / "folder";
    EXPECT_EQ(write_numbered_file(out, "violation", "first"), out / "violation-1.json");
    EXPECT_EQ(write_numbered_file(out, "violation", "second"), out / "violation-2.json");
    EXPECT_EQ(read_file(out / "violation-1.json"), "first");
    EXPECT_EQ(entries_in(out), 2);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
    const TemporaryFolder scratch;
    write_file(scratch.path() / "target", "old");
    fs::create_symlink("target", scratch.path() / "link");
    write_file(scratch.path() / "link", "new");
    EXPECT_TRUE(fs::is_symlink(scratch.path() / "link"));
    EXPECT_EQ(read_file(scratch.path() / "target"), "new");
    EXPECT_EQ(entries_in(scratch.path()), 2);
}

TEST(Files, AWriteThatRunsOutOfRoomChangesNothing) {
    const TemporaryFolder scratch;
    const fs::path file = write_numbered_file(scratch.path(), "violation", "old");
    const std::string text(1 << 16, 'x');
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{text.size() / 2, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string replacing = refusal_of([&] { write_file(file, text); });
    const std::string adding =
        refusal_of([&] { write_numbered_file(scratch.path(), "violation", text); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(contains(replacing, "File too large"));
    EXPECT_TRUE(contains(adding, "File too large"));
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(entries_in(scratch.path()), 1);
}

TEST(Files, FailuresNameTheCause) {
    const TemporaryFolder scratch;
    EXPECT_TRUE(contains(refusal_of([&] { read_file(scratch.path()); }), "it is a folder"));
    EXPECT_TRUE(contains(refusal_of([&] { read_file(scratch.path() / "none"); }), "No such file"));
    EXPECT_TRUE(contains(refusal_of([&] { write_file(scratch.path(), ""); }), "Is a directory"));
    EXPECT_TRUE(contains(refusal_of([&] { write_file(scratch.path() / "none" / "file", ""); }),
                         "No such file"));
}

}  // namespace
}  // namespace plait::drivers
