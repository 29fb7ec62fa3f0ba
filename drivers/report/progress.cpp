#include "drivers/report/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/system/console.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

constexpr double seconds_between_updates = 0.25;
constexpr double seconds_before_log = 5;
constexpr double most_seconds_between_lines = 60;
constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string activity, bool logs)
    : activity_(std::move(activity)),
      redraws_(can_redraw(stderr)),
      logs_(logs),
      next_update_(redraws_ ? 1 : seconds_before_log) {}

Progress::~Progress() {
    if (shown_) {
        print(stderr, erase_line);
    }
}

void Progress::show(const ExplorationStats& stats) {
    if ((!redraws_ && !logs_) || stopwatch_.seconds() < next_update_) {
        return;
    }
    const double now = stopwatch_.seconds();
    next_update_ =
        now + (redraws_ ? seconds_between_updates : std::min(now, most_seconds_between_lines));
    std::string line = fmt::format("{}: {:.0f} s", activity_, now);
    for (const auto& [count, noun] :
         {std::pair{stats.executions, "run"}, std::pair{stats.events, "event"},
          std::pair{stats.open_goals, "open goal"}, std::pair{stats.states, "state"}}) {
        if (count != 0) {
            line += ", " + counted(count, noun);
        }
    }
    if (stats.depth > 0) {
        line += fmt::format(", {:.0f}% deep", 100 * stats.depth);
    }
    print(stderr, redraws_ ? fmt::format("{}{}", erase_line, line) : line + '\n');
    shown_ = redraws_;
}

}  // namespace plait::drivers
