#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/leniency.hpp"

/// ThreadSanitizer's files of suppressions.
namespace plait::drivers {

/// Nothing unless `line` is `race:` or `race_top:` and a pattern.
std::optional<frontend::Suppression> parse_suppression(std::string_view line);

/// Adds the file's lines for races to `suppressions`, and to `notes` that the others do not apply.
/// Refuses a line that ThreadSanitizer would not take.
void read_suppressions(const std::string& path, std::vector<frontend::Suppression>& suppressions,
                       std::vector<std::string>& notes);

}  // namespace plait::drivers
