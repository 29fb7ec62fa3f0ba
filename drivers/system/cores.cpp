#include "drivers/system/cores.hpp"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace plait::drivers {
namespace {

/// A group without a quota has "max" under version 2 of control groups, and -1 under version 1.
std::optional<unsigned> quota_of_group(const std::filesystem::path& group) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<unsigned>(
        std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<unsigned>::max()));
}

}  // namespace

/// Neither LLVM 19 nor oneTBB 2021 reads this.
std::optional<unsigned> quota_of_cores(const std::filesystem::path& root) {
    std::optional<unsigned> least;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is "ID:CONTROLLERS:PATH", with no controllers under version 2.
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
            continue;
        }
        const std::filesystem::path mount =
            root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        // A container may have its own group at the top, and none of the folders below.
        for (auto group = std::filesystem::path(path).relative_path();;
             group = group.parent_path()) {
            if (const std::optional<unsigned> quota = quota_of_group(mount / group)) {
                least = std::min(*quota, least.value_or(*quota));
            }
            if (group.empty()) {
                break;
            }
        }
    }
    return least;
}

unsigned available_cores() {
    const unsigned cores = llvm::hardware_concurrency().compute_thread_count();
    return std::min(cores, quota_of_cores().value_or(cores));
}

}  // namespace plait::drivers
