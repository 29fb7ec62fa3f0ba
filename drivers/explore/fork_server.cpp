#include "drivers/explore/fork_server.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>

namespace plait::drivers {

void ForkServer::begin_run(const runtime::RunRequest& request, const std::string& variable) {
    channel_.post(request);
    has_set_up_ = !process_ || !send_request();
    if (has_set_up_) {
        start(variable);
        // If this fails too, the process has ended already, which the answer shows.
        send_request();
    }
}

void ForkServer::end_run(Watchdog& watchdog) {
    try {
        process_->await(socket_.get(), watchdog);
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
}

void ForkServer::start(const std::string& variable) {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
            "cannot make a socket pair");
    socket_ = Descriptor(ends[0]);
    const Descriptor program_end(ends[1]);
    std::vector<std::string> variables{fmt::format("{}={},{}", runtime::channel_variable,
                                                   channel_.descriptor(), program_end.get())};
    if (!variable.empty()) {
        variables.push_back(variable);
    }
    process_ =
        std::make_unique<Process>(Launch{.words = {"plait-program"},
                                         .executable = executable_.get(),
                                         .variables = std::move(variables),
                                         .inherited = {channel_.descriptor(), program_end.get()}});
}

bool ForkServer::send_request() {
    const char byte = 0;
    return TEMP_FAILURE_RETRY(send(socket_.get(), &byte, 1, MSG_NOSIGNAL)) == 1;
}

}  // namespace plait::drivers
