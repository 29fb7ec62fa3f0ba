#pragma once

#include <string>

#include "drivers/explore/exploration.hpp"
#include "drivers/system/watchdog.hpp"

namespace plait::drivers {

/// Keeps one line about long work up to date on standard error, if that is a terminal, and erases
/// it at the end. Elsewhere, one that `logs` prints a line at growing intervals.
class Progress {
public:
    explicit Progress(std::string activity, bool logs = false);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// Cheap enough for inner loops. Counts that are 0 are left out.
    void show(const ExplorationStats& stats);

private:
    std::string activity_;
    bool redraws_;
    bool logs_;
    bool shown_ = false;
    Stopwatch stopwatch_;
    double next_update_;
};

}  // namespace plait::drivers
