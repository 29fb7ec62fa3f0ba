// Time runs downwards, a step to a row. Arrows keep to the gutters, and pass behind other steps.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "drivers/report/html.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

// In pixels. The style sheet sets the fonts that the two widths belong to.
constexpr double letter_width = 7.3;
constexpr double small_letter_width = 6.7;
constexpr double head_height = 36;
constexpr double box_height = 34;
constexpr double row_height = 39;
constexpr double gutter = 64;
constexpr double padding = 8;

constexpr std::size_t longest_label = 64;

/// Cuts at a whole character; the step's tooltip has the rest.
std::string shortened(std::string text) {
    if (text.size() <= longest_label) {
        return text;
    }
    std::size_t size = longest_label - 3;
    while (size > 0 && (text[size] & 0xc0) == 0x80) {
        --size;
    }
    return text.substr(0, size) + "...";
}

std::string caption_of(const Step& step) {
    return step.shown().short_text() + (step.aside().empty() ? "" : ", " + step.aside());
}

std::string order_of(const Step& step) {
    return step.order.empty() ? "" : "  " + step.order;
}

std::string tooltip_of(const Step& step) {
    const std::string wrapper =
        step.caller.known()
            ? fmt::format(", in {} at {}", step.location.function, step.location.text())
            : "";
    return fmt::format("{}: {}{}", step.shown().text(), step.sentence(), wrapper);
}

class Diagram {
public:
    Diagram(const Finding& finding, const Coverage& coverage)
        : finding_(finding), steps_(finding.steps), coverage_(coverage) {
        for (const Step& step : steps_) {
            const auto letters = [](const std::string& text) {
                return static_cast<double>(shortened(printable(text)).size());
            };
            double& width = lanes_[step.thread].width;
            width = std::max({width, letter_width * letters(finding.threads.at(step.thread)),
                              letter_width * (letters(step.text) + letters(order_of(step))),
                              small_letter_width * letters(caption_of(step))});
            height_ += step.omitted_before != 0 ? row_height : 0;
            tops_.push_back(height_);
            height_ += row_height;
        }
        for (auto& [thread, lane] : lanes_) {
            lane = {width_, lane.width + 2 * padding};
            width_ += lane.width + gutter;
        }
    }

    std::string render() const {
        std::string svg = fmt::format(
            R"(<svg class="diagram" width="{:.0f}" height="{:.0f}" aria-label="The failing run">)",
            width_, height_);
        for (const auto& [name, size] : {std::pair{"tip", 6}, std::pair{"amber-tip", 4}}) {
            svg += fmt::format(
                R"(<marker id="{0}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="{1}" )"
                R"(markerHeight="{1}" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>)",
                name, size);
        }
        for (const auto& [thread, lane] : lanes_) {
            svg += fmt::format(
                R"(<rect class="lane" x="{:.0f}" width="{:.0f}" height="{:.0f}" rx="6"/>)"
                R"(<text class="thread" x="{:.0f}" y="22">{}</text>)",
                lane.left - 10, lane.width + 16, height_, lane.left + padding,
                label(finding_.threads.at(thread)));
        }
        svg += connections();
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            svg += box(index) + "\n";
        }
        return svg + "</svg>\n";
    }

private:
    struct Lane {
        double left = 0;
        double width = 0;
    };

    static std::string label(const std::string& text) {
        return html_text(shortened(printable(text)));
    }

    const Lane& lane_of(std::size_t index) const { return lanes_.at(steps_[index].thread); }

    std::string connections() const {
        std::string svg;
        std::vector<std::size_t> marked;
        const bool is_race = finding_.kind == runtime::ViolationKind::data_race;
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            const Step& step = steps_[index];
            if (step.source && !(is_race && step.marked && steps_[*step.source].marked)) {
                svg += arrow("reads", *step.source, index);
            }
            if (const auto lock = std::ranges::find(steps_, step.held_since, &Step::event);
                step.held_since != runtime::no_event && lock != steps_.end()) {
                svg += arrow("waits", static_cast<std::size_t>(lock - steps_.begin()), index);
            }
            if (step.missed) {
                svg += arrow("misses", index, *step.missed);
            }
            if (step.buffered) {
                const double end = step.commit ? tops_[*step.commit] + box_height : height_;
                svg += fmt::format(
                    R"(<rect class="buffer" x="{:.0f}" y="{:.0f}" width="5" height="{:.0f}"/>)",
                    lane_of(index).left - 8, tops_[index], end - tops_[index]);
            }
            if (step.marked) {
                marked.push_back(index);
            }
        }
        if (is_race && marked.size() == 2) {
            svg += arrow("race", marked[0], marked[1]);
        }
        return svg;
    }

    std::string arrow(std::string_view style, std::size_t from, std::size_t to) const {
        const Lane& source = lane_of(from);
        const Lane& target = lane_of(to);
        const bool rightwards = source.left < target.left;
        const double start = source.left + (rightwards ? source.width : 0);
        const double end = target.left + (rightwards ? 0 : target.width);
        return fmt::format(
            R"(<path class="{0}" d="M{1:.0f} {2:.0f}C{3:.0f} {2:.0f} {4:.0f} {6:.0f} {5:.0f} {6:.0f}"/>)",
            style, start, tops_[from] + box_height / 2, end - (rightwards ? 8 : -8),
            end - (rightwards ? 32 : -32), end, tops_[to] + box_height / 2);
    }

    std::string box(std::size_t index) const {
        const Step& step = steps_[index];
        const Lane& lane = lane_of(index);
        const double top = tops_[index];
        const std::string svg = fmt::format(
            R"(<g class="step{0}"><title>{1}</title>)"
            R"(<rect x="{2:.0f}" y="{3:.0f}" width="{4:.0f}" height="{5}" rx="4"/>)"
            R"(<text x="{6:.0f}" y="{7:.0f}">{8}</text>)"
            R"(<text class="caption" x="{6:.0f}" y="{9:.0f}">{10}</text></g>)",
            step.marked            ? " marked"
            : step.aside().empty() ? ""
                                   : " delayed",
            html_text(tooltip_of(step)), lane.left, top, lane.width, box_height,
            lane.left + padding, top + 14,
            label(step.text) +
                (step.order.empty()
                     ? ""
                     : fmt::format(R"(<tspan class="caption">{}</tspan>)", order_of(step))),
            top + 28, label(caption_of(step)));
        const std::string omission =
            step.omitted_before == 0
                ? ""
                : fmt::format(R"(<text class="caption" x="{}" y="{:.0f}">... {}</text>)",
                              gutter / 2, top - row_height / 2,
                              counted(step.omitted_before, "more step"));
        return omission + link_to(coverage_, step.shown(), svg);
    }

    const Finding& finding_;
    const std::vector<Step>& steps_;
    const Coverage& coverage_;
    std::map<runtime::ThreadId, Lane> lanes_;
    std::vector<double> tops_;
    double width_ = gutter / 2;
    double height_ = head_height;
};

}  // namespace

std::string render_diagram(const Finding& finding, const Coverage& coverage) {
    return Diagram(finding, coverage).render();
}

}  // namespace plait::drivers
