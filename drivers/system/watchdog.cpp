#include "drivers/system/watchdog.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>

#include "drivers/system/worker_status.hpp"

namespace plait::drivers {
namespace {

std::atomic<int> caught_signal = 0;

std::uint64_t available_megabytes() {
    auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    // A container's limit, under either version of control groups.
    for (const char* file :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream(file) >> limit) {
            bytes = std::min(bytes, limit);
        }
    }
    return bytes >> 20;
}

/// The pages of files cost nothing. Traces are in shared memory, and count for their writer alone.
std::uint64_t kilobytes_of(pid_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    std::uint64_t total = 0;
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("RssAnon:") ||
            (line.starts_with("RssShmem:") && process != getpid())) {
            total += std::stoull(line.substr(line.find(':') + 1));
        }
    }
    return total;
}

/// A fork starts with its parent's pages, so the larger of the two stands for both.
std::uint64_t kilobytes_with_forks(pid_t process) {
    std::uint64_t most = kilobytes_of(process);
    for (const pid_t child : children_of(process)) {
        most = std::max(most, kilobytes_with_forks(child));
    }
    return most;
}

}  // namespace

void Watchdog::catch_signals() {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int caught) { caught_signal = caught; });
    }
    // `nohup` asks for hang-ups to be ignored.
    if (std::signal(SIGHUP, [](int caught) { caught_signal = caught; }) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
}

void Watchdog::release_signals() {
    for (const int number : stop_signals) {
        if (std::signal(number, SIG_DFL) == SIG_IGN) {
            std::signal(number, SIG_IGN);
        }
    }
}

int Watchdog::latest_signal() {
    return caught_signal;
}

Watchdog::Watchdog(std::optional<double> seconds, std::optional<std::uint64_t> megabytes)
    : seconds_(seconds), megabytes_(megabytes ? *megabytes : default_megabytes()) {}

std::uint64_t Watchdog::default_megabytes() {
    return available_megabytes() / 4 * 3;
}

bool Watchdog::expired(pid_t child) {
    if (cause_.empty()) {
        cause_ = find_cause(child);
    }
    if (cause_.empty()) {
        return false;
    }
    worker_status->finishing = true;
    return true;
}

void Watchdog::check(pid_t child) {
    if (expired(child)) {
        throw Interrupted{};
    }
}

bool Watchdog::is_half_of_memory_left(const std::vector<pid_t>& children) const {
    std::uint64_t kilobytes = kilobytes_of(getpid());
    for (const pid_t child : children) {
        kilobytes += kilobytes_with_forks(child);
    }
    return !megabytes_ || kilobytes >> 10 < *megabytes_ / 2;
}

void Watchdog::lift_limits() {
    seconds_.reset();
    megabytes_.reset();
    cause_.clear();
    worker_status->finishing = true;
}

void Watchdog::forget_signal() {
    caught_signal = 0;
}

std::string Watchdog::find_cause(pid_t child) {
    if (const int number = caught_signal; number != 0) {
        return fmt::format("interrupted by {}", signal_name(number));
    }
    const double now = stopwatch_.seconds();
    if (seconds_ && now >= *seconds_) {
        return fmt::format("the time limit of {:g} s (--timeout) was reached", *seconds_);
    }
    if (megabytes_ && now >= next_memory_check_) {
        next_memory_check_ = now + seconds_between_memory_checks;
        const std::uint64_t kilobytes =
            kilobytes_of(getpid()) + (child != 0 ? kilobytes_with_forks(child) : 0);
        if (kilobytes >> 10 >= *megabytes_) {
            return fmt::format("the memory limit of {} MB (--memory-limit) was reached",
                               *megabytes_);
        }
    }
    return {};
}

std::vector<pid_t> children_of(pid_t process) {
    std::ifstream list(fmt::format("/proc/{0}/task/{0}/children", process));
    return {std::istream_iterator<pid_t>(list), {}};
}

std::string signal_name(int signal) {
    const char* name = sigabbrev_np(signal);
    return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

}  // namespace plait::drivers
