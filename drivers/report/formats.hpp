#pragma once

#include <array>
#include <string>
#include <string_view>

#include "drivers/report/report.hpp"

namespace plait::drivers {

/// A report that `check` and `replay` write for every verdict, if `--NAME FILE` asks for it.
struct ReportFormat {
    std::string_view name;
    std::string_view help;
    std::string (*render)(const Report& report);
};

std::string render_json(const Report& report);
std::string render_sarif(const Report& report);

inline constexpr auto report_formats = std::to_array<ReportFormat>({
    {"json", "Write the report as JSON; - is standard output", render_json},
    {"sarif", "Write the findings as SARIF 2.1.0", render_sarif},
});

}  // namespace plait::drivers
