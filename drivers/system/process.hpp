#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drivers/system/watchdog.hpp"

namespace plait::drivers {

struct Launch {
    /// The first is looked up on PATH, unless `executable` is given.
    std::vector<std::string> words;
    /// An open file to run.
    int executable = -1;
    /// "NAME=VALUE", on top of plait's own environment.
    std::vector<std::string> variables;
    /// Descriptors that stay open, under the same numbers.
    std::vector<int> inherited;
    /// Takes standard output and error, which otherwise go nowhere.
    int output = -1;
    /// If set, the fork runs this instead of a program, and exits with its result. The caller must
    /// have only one thread.
    std::function<int()> body = nullptr;
};

/// A child in a process group of its own, with nothing on standard input. It dies with plait, and
/// it and all its descendants are killed and reaped when this object ends.
class Process {
public:
    /// Throws std::system_error if the program cannot be started.
    explicit Process(Launch launch);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Blocks until `descriptor` can be read or is closed. If the child ends first, its
    /// descendants are killed. Throws `Interrupted`.
    void await(int descriptor, Watchdog& watchdog) const;
    /// Returns the wait status of a child that is ending.
    int wait();
    pid_t id() const { return id_; }

private:
    void end();

    pid_t id_ = 0;
};

/// A descriptor on which a process will answer.
struct Awaited {
    const Process* process;
    int descriptor;
};

/// The last whose descriptor can be read or is closed, unless `patience` runs out first. Then the
/// descendants of those that have ended are killed.
std::optional<std::size_t> find_ready(std::span<const Awaited> all,
                                      std::chrono::milliseconds patience);

/// From now on, descendants whose parent has ended become children of this process.
void adopt_orphans();
/// For a new fork of `parent`. Returns false if that has ended already.
bool die_with(pid_t parent);

/// By one of the signals with which people and job controls end a process.
bool was_told_to_stop(int wait_status);
/// As in "was killed by SIGKILL".
std::string describe_end(int wait_status);

}  // namespace plait::drivers
