#include "drivers/watchdog.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>

#include "drivers/runner.hpp"

namespace plait::drivers {
namespace {

constexpr double seconds_between_memory_checks = 0.05;

std::atomic<int> caught_signal = 0;

std::uint64_t megabytes_of(std::uint64_t pages) {
    return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) >> 20;
}

/// Leaves out file and shared pages, which several processes would each count.
std::uint64_t private_pages(pid_t process) {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t shared = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident >> shared;
    return resident - std::min(resident, shared);
}

/// A fork starts with its parent's pages, so the larger of the two stands for both.
std::uint64_t private_pages_with_forks(pid_t process) {
    std::uint64_t pages = private_pages(process);
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
    for (pid_t child = 0; children >> child;) {
        pages = std::max(pages, private_pages_with_forks(child));
    }
    return pages;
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

Watchdog::Watchdog(std::optional<double> seconds, std::optional<std::uint64_t> megabytes)
    : seconds_(seconds),
      megabytes_(megabytes.value_or(
          megabytes_of(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES))) / 4 * 3)) {}

bool Watchdog::expired(pid_t child) {
    if (cause_.empty()) {
        cause_ = find_cause(child);
    }
    return !cause_.empty();
}

void Watchdog::check(pid_t child) {
    if (expired(child)) {
        throw Interrupted{};
    }
}

void Watchdog::lift_limits() {
    seconds_.reset();
    megabytes_.reset();
    cause_.clear();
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
        const std::uint64_t pages =
            private_pages(getpid()) + (child != 0 ? private_pages_with_forks(child) : 0);
        if (megabytes_of(pages) >= *megabytes_) {
            return fmt::format("the memory limit of {} MB (--memory-limit) was reached",
                               *megabytes_);
        }
    }
    return {};
}

std::string signal_name(int signal) {
    const char* name = sigabbrev_np(signal);
    return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

}  // namespace plait::drivers
