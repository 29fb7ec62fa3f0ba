#pragma once

#include <filesystem>
#include <optional>

namespace plait::drivers {

/// The least number of cores, rounded up, to which a control group of this process or one above it
/// is held. `root` stands for "/".
std::optional<unsigned> quota_of_cores(const std::filesystem::path& root = "/");

/// Those of the affinity mask, or fewer under a quota.
unsigned available_cores();

}  // namespace plait::drivers
