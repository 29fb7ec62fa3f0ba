#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "drivers/system/interrupted.hpp"

namespace plait::drivers {

class Stopwatch {
public:
    double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Knows when work must stop: at the time limit, at the memory limit, or after a signal.
class Watchdog {
public:
    /// How long to block between two looks at the watchdog.
    static constexpr std::chrono::milliseconds poll_interval{50};
    static constexpr double seconds_between_memory_checks = 0.05;

    static constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};
    /// From now on these stop the work instead of ending the process.
    static void catch_signals();
    static void release_signals();
    /// 0 if none has come.
    static int latest_signal();

    /// No limit on time by default; on memory, three quarters of the machine's or container's.
    explicit Watchdog(std::optional<double> seconds = {},
                      std::optional<std::uint64_t> megabytes = {});

    static std::uint64_t default_megabytes();
    void limit_memory(std::uint64_t megabytes) { megabytes_ = megabytes; }

    /// Cheap enough for inner loops. The memory of `child` and its descendants counts too.
    bool expired(pid_t child = 0);
    /// Throws `Interrupted` if so.
    void check(pid_t child = 0);
    void stop(std::string cause) { cause_ = std::move(cause); }
    /// With the memory of all these children and their descendants.
    bool is_half_of_memory_left(const std::vector<pid_t>& children) const;
    /// Why the work had to stop.
    const std::string& cause() const { return cause_; }

    /// Nothing if there is no limit on time.
    std::optional<double> seconds_left() const {
        return seconds_ ? std::optional(*seconds_ - stopwatch_.seconds()) : std::nullopt;
    }

    /// Lets the last piece of work finish, unless a signal comes.
    void lift_limits();
    /// Only a further signal stops the work.
    static void forget_signal();

    /// Why work would have to stop now, if so. Unlike `expired`, it does not start the ending.
    std::string find_cause(pid_t child);

private:
    Stopwatch stopwatch_;
    std::optional<double> seconds_;
    std::optional<std::uint64_t> megabytes_;
    double next_memory_check_ = 0;
    std::string cause_;
};

std::vector<pid_t> children_of(pid_t process);

/// As in "SIGKILL".
std::string signal_name(int signal);

}  // namespace plait::drivers
