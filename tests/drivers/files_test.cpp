#include "drivers/files.hpp"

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
