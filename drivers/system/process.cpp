#include "drivers/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "drivers/system/descriptor.hpp"

namespace plait::drivers {
namespace {

constexpr int exec_failed = 127;

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
    std::vector<std::string> environment = variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view old = *entry;
        const std::string_view name = old.substr(0, old.find('=') + 1);
        if (std::ranges::none_of(variables,
                                 [&](const std::string& own) { return own.starts_with(name); })) {
            environment.emplace_back(old);
        }
    }
    return environment;
}

[[noreturn]] void run_body(const Launch& launch, char** environment) noexcept {
    environ = environment;
    Watchdog::release_signals();
    _exit(launch.body());
}

/// Runs in the fork, and returns only on failure. No library's spawn offers the death signal.
/// Success closes `failures`.
void become(const Launch& launch, char** words, char** environment, pid_t parent, int failures) {
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int output = launch.output >= 0 ? launch.output : null;
    if (null < 0 || setpgid(0, 0) != 0 || !die_with(parent) || dup2(null, STDIN_FILENO) < 0 ||
        dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) {
        return;
    }
    for (const int descriptor : launch.inherited) {
        fcntl(descriptor, F_SETFD, 0);
    }
    if (launch.body) {
        close(failures);
        run_body(launch, environment);
    } else if (launch.executable >= 0) {
        fexecve(launch.executable, words, environment);
    } else {
        execvpe(words[0], words, environment);
    }
}

/// Leaves the child unreaped.
bool has_ended(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid == child;
}

}  // namespace

Process::Process(Launch launch) {
    // So that none is left, and their CPU time is counted.
    adopt_orphans();
    std::vector<std::string> environment = environment_with(launch.variables);
    std::vector<char*> environment_pointers = pointers_to(environment);
    std::vector<char*> word_pointers = pointers_to(launch.words);

    Pipe failures;
    int failure = 0;
    const pid_t parent = getpid();
    id_ = checked(fork(), "cannot start a process");
    if (id_ == 0) {
        become(launch, word_pointers.data(), environment_pointers.data(), parent,
               failures.writer.get());
        failure = errno;
        std::ignore = write(failures.writer.get(), &failure, sizeof failure);
        _exit(exec_failed);
    }
    failures.writer = {};
    if (TEMP_FAILURE_RETRY(read(failures.reader.get(), &failure, sizeof failure)) > 0) {
        TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
        throw std::system_error(failure, std::generic_category(), "cannot run " + launch.words[0]);
    }
}

Process::~Process() {
    end();
}

void Process::await(int descriptor, Watchdog& watchdog) const {
    const Awaited awaited{this, descriptor};
    do {
        watchdog.check(id_);
    } while (!find_ready({&awaited, 1}, Watchdog::poll_interval));
}

int Process::wait() {
    // Left unreaped until the group is killed, so that its id cannot pass to another process.
    siginfo_t info{};
    checked(TEMP_FAILURE_RETRY(waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOWAIT)),
            "cannot wait for a process");
    end();
    return info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0)
                                      : W_EXITCODE(0, info.si_status);
}

void Process::end() {
    if (id_ != 0) {
        kill(-id_, SIGKILL);
        while (TEMP_FAILURE_RETRY(waitpid(-id_, nullptr, 0)) > 0) {
        }
        id_ = 0;
    }
}

std::optional<std::size_t> find_ready(std::span<const Awaited> all,
                                      std::chrono::milliseconds patience) {
    std::vector<pollfd> wanted;
    for (const Awaited& each : all) {
        wanted.push_back({.fd = each.descriptor, .events = POLLIN, .revents = 0});
    }
    poll(wanted.data(), wanted.size(), static_cast<int>(patience.count()));
    for (std::size_t index = wanted.size(); index-- > 0;) {
        if (wanted[index].revents != 0) {
            return index;
        }
    }
    for (const Awaited& each : all) {
        // A fork that outlives the child would keep the descriptor open.
        if (has_ended(each.process->id())) {
            kill(-each.process->id(), SIGKILL);
        }
    }
    return std::nullopt;
}

void adopt_orphans() {
    checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt child processes");
    std::signal(SIGCHLD, SIG_DFL);
}

bool die_with(pid_t parent) {
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

bool was_told_to_stop(int wait_status) {
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    return number == SIGXCPU || std::ranges::count(Watchdog::stop_signals, number) > 0;
}

std::string describe_end(int wait_status) {
    return WIFSIGNALED(wait_status)
               ? fmt::format("was killed by {}", signal_name(WTERMSIG(wait_status)))
               : fmt::format("exited with status {}", WEXITSTATUS(wait_status));
}

}  // namespace plait::drivers
