#pragma once

#include <memory>
#include <string>

#include "drivers/system/descriptor.hpp"
#include "drivers/system/process.hpp"
#include "drivers/system/watchdog.hpp"
#include "runtime/protocol/channel.hpp"

namespace plait::drivers {

/// The checker's end of one process of the built program, which makes one run at a time; see
/// runtime/protocol/channel.hpp. The process is started again if it has ended.
class ForkServer {
public:
    /// `executable` must outlive the server.
    explicit ForkServer(const Descriptor& executable) : executable_(executable) {}

    /// A new process gets `variable`, a NAME=VALUE or nothing, in its environment.
    void begin_run(const runtime::RunRequest& request, const std::string& variable);
    /// From `begin_run` to `end_run`. It is ready once the run is over.
    Awaited answer() const { return {process_.get(), socket_.get()}; }
    /// Blocks until the run is over. Throws `Interrupted`.
    void end_run(Watchdog& watchdog);
    void stop() { process_.reset(); }

    const runtime::Channel& channel() const { return channel_; }
    /// How the process of the latest run ended, as a wait status.
    int last_status() const { return last_status_; }
    /// Whether the latest run began with the program's set-up.
    bool has_set_up() const { return has_set_up_; }

private:
    void start(const std::string& variable);
    bool send_request();

    const Descriptor& executable_;
    runtime::Channel channel_;
    Descriptor socket_;
    std::unique_ptr<Process> process_;
    int last_status_ = 0;
    bool has_set_up_ = false;
};

}  // namespace plait::drivers
