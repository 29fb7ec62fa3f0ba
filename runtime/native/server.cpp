#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "runtime/native/call_natives.hpp"
#include "runtime/native/debugging.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/events.hpp"
#include "runtime/native/lifetimes.hpp"
#include "runtime/native/serial_runs.hpp"

/// The checked program's `main`, and the fork server; see channel.hpp.
namespace plait::runtime {

namespace {

void await_request() {
    char byte = 0;
    if (recv(machine->socket, &byte, 1, 0) != 1) {
        _exit(0);
    }
}

/// Returns only in a child.
void serve() {
    const pid_t server = getpid();
    while (true) {
        const pid_t child = fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            // The server may have been killed before that.
            if (getppid() != server) {
                _exit(EXIT_FAILURE);
            }
            return;
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) != child) {
            _exit(EXIT_FAILURE);
        }
        send(machine->socket, &status, sizeof status, MSG_NOSIGNAL);
        await_request();
    }
}

void adopt(const Tables& tables) {
    machine->objects.adopt(tables.placements);
    for (const PointKey key : tables.threads) {
        machine->thread_ids.emplace(key, machine->thread_count++);
    }
    for (const RaisedBound& raised : tables.raised_bounds) {
        machine->raised_bounds[raised.site] = raised.bound;
    }
    machine->cyclic_loops.insert(tables.cyclic_loops.begin(), tables.cyclic_loops.end());
}

RunRequest read_request() {
    RunRequest request = machine->channel.request();
    machine->settings = request.schedule.settings;
    machine->detailed = request.detailed;
    return request;
}

/// The main thread's first events say what the set-up left it with.
void record_start(SiteId site) {
    Thread& thread = current_thread();
    thread.note_change();
    Spot spot{site, 1U << 31};
    Event(EventKind::start, spot).complete();
    for (HeldMutex& held : thread.held) {
        spot = spot.next();
        Event event(EventKind::lock, spot);
        event.set_subject(Value(address_width, held.key));
        event.complete();
    }
}

}  // namespace

void begin_tracing(SiteId site) {
    if (machine->tracing) {
        return;
    }
    if (is_running_serially()) {
        refuse_to_trace(site);
    }
    if (!debugging) {
        serve();
    }
    machine->tracing = true;
    machine->recorder.begin_run();
    RunRequest request = read_request();
    adopt(request.schedule.tables);
    machine->screened_sites = {request.screened_sites.begin(), request.screened_sites.end()};
    machine->old_stores.steer(request);
    machine->inputs.steer(request);
    machine->scheduler.steer(request);
    publish_test();
    record_start(site);
}

}  // namespace plait::runtime

int main() {
    using namespace plait::runtime;
    const char* descriptors = std::getenv(channel_variable);
    if (descriptors == nullptr) {
        std::fputs(
            "This program is instrumented: run it with `plait replay SCHEDULE --program FILE`.\n",
            stderr);
        return 2;
    }
    char* rest = nullptr;
    const auto channel = static_cast<int>(std::strtol(descriptors, &rest, 10));
    const auto socket = static_cast<int>(std::strtol(rest + 1, nullptr, 10));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::set_new_handler(
        [] { machine->recorder.end_run(Ending::overflow, "the program ran out of memory"); });
    machine = new Machine(channel, socket);
    if (const char* stop = std::getenv(stop_variable); stop != nullptr && socket < 0) {
        begin_debugging(stop);
    } else {
        await_request();
    }
    machine->recorder.begin_run();
    read_request();
    catch_fatal_signals();
    machine->scheduler.run([] {
        create_globals();
        __plait_program.start(0, nullptr);
    });
    conclude();
}
