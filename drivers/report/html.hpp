#pragma once

#include <string>
#include <string_view>

#include "drivers/findings/finding.hpp"
#include "drivers/report/coverage.hpp"

/// What the parts of the HTML report share.
namespace plait::drivers {

/// Safe as text and within a quoted attribute.
std::string html_text(std::string_view text);

/// The id of a source line in the report; empty if the report does not show that file.
std::string anchor_of(const Coverage& coverage, const std::string& file, unsigned line);

/// `html`, as a link to the line if the report shows it.
std::string link_to(const Coverage& coverage, const Location& location, std::string_view html);

/// The finding's trace as an SVG picture with a lane for each thread.
std::string render_diagram(const Finding& finding, const Coverage& coverage);

}  // namespace plait::drivers
