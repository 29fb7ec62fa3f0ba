#include "drivers/cli/supervisor.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>

#include "drivers/system/descriptor.hpp"
#include "drivers/system/process.hpp"
#include "drivers/system/worker_status.hpp"
#include "frontend/limits.hpp"

namespace plait::drivers {
namespace {

/// How long the worker may take to notice that it must stop, and to end after a signal.
constexpr double seconds_to_notice = 2;
constexpr double seconds_to_end = 5;

struct SharedWithWorker {
    WorkerStatus status;
    ExplorationStats stats;
};

/// Null without a supervisor.
SharedWithWorker* shared_with_worker = nullptr;

std::string_view activity_of(Stage stage) {
    switch (stage) {
        case Stage::starting: return "starting";
        case Stage::instrumenting: return "reading the program";
        case Stage::compiling: return "compiling the program";
        case Stage::running: return "checking the program";
        case Stage::debugging: return "running gdb";
        case Stage::done: break;
    }
    return "writing the report";
}

/// Passes signals on until `lifeline` closes. Returns why the worker had to be killed, if so.
std::string watch_worker(pid_t worker, int lifeline, Watchdog& watchdog) {
    std::string cause;
    Stopwatch since_cause;
    Stopwatch since_signal;
    int passed_on = 0;
    pollfd end{.fd = lifeline, .events = POLLIN, .revents = 0};
    while (poll(&end, 1, Watchdog::poll_interval.count()) <= 0) {
        if (const int number = Watchdog::latest_signal(); number != passed_on) {
            kill(worker, number);
            passed_on = number;
            since_signal = {};
        }
        if (worker_status->stage == Stage::debugging) {
            cause.clear();
            since_signal = {};
        } else if (cause.empty()) {
            cause = watchdog.find_cause(worker);
            since_cause = {};
        } else if (worker_status->finishing
                       ? passed_on != 0 && since_signal.seconds() > seconds_to_end
                       : since_cause.seconds() > seconds_to_notice) {
            kill(worker, SIGKILL);
            return worker_status->finishing ? watchdog.find_cause(worker) : cause;
        }
    }
    return {};
}

/// Each process that ends hands its own children to this one. `others` are those of a shell that
/// has become plait.
void end_orphans(const std::vector<pid_t>& others) {
    while (true) {
        std::vector<pid_t> orphans = children_of(getpid());
        std::erase_if(orphans, [&](pid_t child) { return std::ranges::count(others, child) > 0; });
        if (orphans.empty()) {
            return;
        }
        for (const pid_t orphan : orphans) {
            kill(orphan, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(orphan, nullptr, 0));
        }
    }
}

void conclude_lost_worker(int status, const rusage& usage, Report& report) {
    const Stage stage = worker_status->stage;
    const int rank = worker_status->rank;
    const std::string what =
        fmt::format("{} {} while {}", rank != 0 ? fmt::format("rank {}", rank) : "plait",
                    describe_end(status), activity_of(stage));
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    constexpr long stack_kilobytes = frontend::limits::stack_bytes >> 10U;
    // Large frames leave some of the stack's pages untouched.
    if (number == SIGSEGV && stage == Stage::instrumenting &&
        usage.ru_maxrss > stack_kilobytes / 2) {
        report.conclude(Verdict::refused,
                        fmt::format("the program is nested too deeply to be read with {} MiB of "
                                    "stack; split its longest expression or else-if chain",
                                    stack_kilobytes >> 10U));
    } else if (number == SIGKILL) {
        report.conclude(Verdict::incomplete, what + "; the machine may be out of memory");
    } else {
        report.conclude(was_told_to_stop(status) ? Verdict::incomplete : Verdict::error, what);
    }
}

}  // namespace

std::string describe_interruption(const Watchdog& watchdog) {
    const Stage stage = worker_status->stage;
    return stage == Stage::instrumenting || stage == Stage::compiling
               ? fmt::format("{} while {}", watchdog.cause(), activity_of(stage))
               : watchdog.cause();
}

void publish(const ExplorationStats& stats) {
    if (shared_with_worker != nullptr) {
        shared_with_worker->stats = stats;
    }
}

bool become_worker(Watchdog& watchdog, Report& report) {
    void* shared = mmap(nullptr, sizeof(SharedWithWorker), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    checked(shared == MAP_FAILED ? -1 : 0, "cannot map shared memory");
    shared_with_worker = new (shared) SharedWithWorker;
    worker_status = &shared_with_worker->status;
    const std::vector<pid_t> others = children_of(getpid());
    adopt_orphans();
    Pipe lifeline;
    const pid_t supervisor = getpid();
    const pid_t worker = checked(fork(), "cannot start a process");
    if (worker == 0) {
        if (!die_with(supervisor)) {
            _exit(EXIT_FAILURE);
        }
        lifeline.writer.release();
        return true;
    }
    lifeline.writer = {};
    const std::string cause = watch_worker(worker, lifeline.reader.get(), watchdog);
    int status = 0;
    rusage usage{};
    checked(TEMP_FAILURE_RETRY(wait4(worker, &status, 0, &usage)), "cannot wait for a process");
    if (WIFEXITED(status) && worker_status->stage == Stage::done) {
        _exit(WEXITSTATUS(status));
    }
    end_orphans(others);
    if (const char* folder = worker_status->temporary_folder.data(); *folder != '\0') {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
    // The report may block on whatever the worker did.
    Watchdog::release_signals();
    report.stats.exploration = shared_with_worker->stats;
    if (cause.empty()) {
        conclude_lost_worker(status, usage, report);
    } else {
        report.conclude(Verdict::incomplete,
                        fmt::format("{} while {}", cause, activity_of(worker_status->stage)));
    }
    return false;
}

}  // namespace plait::drivers
