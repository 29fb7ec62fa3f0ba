#pragma once

#include <cstdint>
#include <string>

#include "drivers/schedules/schedule_file.hpp"
#include "frontend/instrument.hpp"

/// A fingerprint covers plait's lowering and library models as well as the user's code. This tells
/// which of them has changed, where that can be known.
namespace plait::drivers {

enum class Change : std::uint8_t { none, by_user, by_plait, unknown };

/// A hash of the recipe's saveable flags and arguments, and of the files that hold the user's code.
std::string sources_digest(Recipe recipe, const frontend::SiteTable& sites);

Change change_since(const ScheduleFile& file, const Recipe& recipe,
                    const frontend::Program& program);

}  // namespace plait::drivers
