#include "drivers/report/progress.hpp"

#include <fmt/format.h>

#include "drivers/system/console.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

constexpr double seconds_between_updates = 0.25;
constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string activity)
    : activity_(std::move(activity)), wanted_(can_redraw(stderr)) {}

Progress::~Progress() {
    if (shown_) {
        print(stderr, erase_line);
    }
}

void Progress::show(const ExplorationStats& stats) {
    if (!wanted_ || stopwatch_.seconds() < next_update_) {
        return;
    }
    next_update_ = stopwatch_.seconds() + seconds_between_updates;
    std::string line = fmt::format("{}: {:.0f} s", activity_, stopwatch_.seconds());
    for (const auto& [count, noun] :
         {std::pair{stats.executions, "run"}, std::pair{stats.events, "event"},
          std::pair{stats.open_goals, "open goal"}}) {
        if (count != 0) {
            line += ", " + counted(count, noun);
        }
    }
    print(stderr, fmt::format("{}{}", erase_line, line));
    shown_ = true;
}

}  // namespace plait::drivers
