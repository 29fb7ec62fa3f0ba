#include "drivers/report/html.hpp"

#include <fmt/format.h>

#include "drivers/system/text.hpp"

namespace plait::drivers {

std::string html_text(std::string_view text) {
    std::string html;
    for (const char byte : printable_lines(text)) {
        switch (byte) {
            case '&': html += "&amp;"; break;
            case '<': html += "&lt;"; break;
            case '>': html += "&gt;"; break;
            case '"': html += "&quot;"; break;
            default: html += byte;
        }
    }
    return html;
}

std::string anchor_of(const Coverage& coverage, const std::string& file, unsigned line) {
    const auto found = coverage.find(file);
    return found == coverage.end() || !found->second.source
               ? ""
               : fmt::format("f{}-{}", std::distance(coverage.begin(), found), line);
}

std::string link_to(const Coverage& coverage, const Location& location, std::string_view html) {
    const std::string anchor = anchor_of(coverage, location.file, location.line);
    return anchor.empty() ? std::string(html) : fmt::format("<a href=\"#{}\">{}</a>", anchor, html);
}

}  // namespace plait::drivers
