#include "drivers/explore/process_runner.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>

namespace plait::drivers {

runtime::Trace ProcessRunner::run(const runtime::RunRequest& request) {
    // The set-up of a test of linearizability depends on these.
    const std::pair set_up(request.schedule.settings.model, request.schedule.settings.call_quotas);
    if (std::exchange(set_up_, set_up) != set_up) {
        restart();
    }
    channel_.post(request);
    if (!process_ || !send_request()) {
        start();
        // If this fails too, the process has ended already, which the answer shows.
        send_request();
    }
    try {
        process_->await(socket_.get(), watchdog_);
    } catch (const Interrupted&) {
        process_.reset();
        throw;
    }
    const auto received =
        TEMP_FAILURE_RETRY(recv(socket_.get(), &last_status_, sizeof last_status_, MSG_WAITALL));
    if (received != sizeof last_status_) {
        last_status_ = process_->wait();
        process_.reset();
    }
    return channel_.trace();
}

void ProcessRunner::start() {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
            "cannot make a socket pair");
    socket_ = Descriptor(ends[0]);
    const Descriptor program_end(ends[1]);
    std::vector<std::string> variables{fmt::format("{}={},{}", runtime::channel_variable,
                                                   channel_.descriptor(), program_end.get())};
    if (!variable_.empty()) {
        variables.push_back(variable_);
    }
    process_.emplace(Launch{.words = {"plait-program"},
                            .executable = executable_.get(),
                            .variables = std::move(variables),
                            .inherited = {channel_.descriptor(), program_end.get()}});
}

bool ProcessRunner::send_request() {
    const char byte = 0;
    return TEMP_FAILURE_RETRY(send(socket_.get(), &byte, 1, MSG_NOSIGNAL)) == 1;
}

}  // namespace plait::drivers
