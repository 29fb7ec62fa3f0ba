#pragma once

#include <optional>
#include <string>
#include <utility>

#include "drivers/explore/runner.hpp"
#include "drivers/system/descriptor.hpp"
#include "drivers/system/process.hpp"
#include "drivers/system/watchdog.hpp"
#include "runtime/protocol/channel.hpp"

namespace plait::drivers {

/// Runs the built program in a process of its own, which is started again if it has ended.
class ProcessRunner : public Runner {
public:
    /// Both must outlive the runner.
    ProcessRunner(const Descriptor& executable, Watchdog& watchdog)
        : executable_(executable), watchdog_(watchdog) {}

    runtime::Trace run(const runtime::RunRequest& request) override;

    /// The next run gets a new process.
    void restart() { process_.reset(); }

    /// The next run gets a new process, with this NAME=VALUE in its environment.
    void restart_with(std::string variable) {
        variable_ = std::move(variable);
        restart();
    }

    /// How the process of the latest run ended, as a wait status.
    int last_status() const { return last_status_; }
    /// What the latest run recorded, even if it was cut short.
    runtime::Trace last_trace() const { return channel_.trace(); }
    /// Of all runs so far.
    std::span<const std::uint64_t> probe_counts() const { return channel_.probe_counts(); }

private:
    void start();
    bool send_request();

    const Descriptor& executable_;
    Watchdog& watchdog_;
    runtime::Channel channel_;
    Descriptor socket_;
    std::optional<Process> process_;
    std::string variable_;
    std::pair<runtime::MemoryModel, runtime::CallCounts> set_up_;
    int last_status_ = 0;
};

}  // namespace plait::drivers
