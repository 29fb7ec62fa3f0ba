#include "drivers/system/cores.hpp"

#include <gtest/gtest.h>

#include <map>

#include "drivers/system/files.hpp"

namespace plait::drivers {
namespace {

std::optional<unsigned> quota_among(const std::map<std::string, std::string>& files) {
    const TemporaryFolder root;
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root.path() / name).parent_path());
        write_file(root.path() / name, text);
    }
    return quota_of_cores(root.path());
}

TEST(Cores, TheLeastQuotaOfAllGroupsAboveCountsAndIsRoundedUp) {
    EXPECT_EQ(quota_among({{"proc/self/cgroup", "0::/pod/job\n"},
                           {"sys/fs/cgroup/pod/job/cpu.max", "800000 100000\n"},
                           {"sys/fs/cgroup/pod/cpu.max", "250000 100000\n"}}),
              3);
}

TEST(Cores, AContainerSeesItsGroupOfVersionOneAtTheTop) {
    EXPECT_EQ(quota_among({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
              2);
}

TEST(Cores, AGroupMayHaveNoQuota) {
    EXPECT_EQ(
        quota_among({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}),
        std::nullopt);
}

}  // namespace
}  // namespace plait::drivers
