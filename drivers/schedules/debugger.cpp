#include "drivers/schedules/debugger.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>

#include "drivers/findings/trace_names.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"
#include "drivers/system/worker_status.hpp"
#include "runtime/protocol/channel.hpp"

namespace plait::drivers {
namespace {

using runtime::Remark;
using runtime::Role;

/// An environment variable holds 128 KiB at most.
constexpr std::size_t longest_text = 100'000;

Location location_of(const TraceNames& names, runtime::TraceContext context, runtime::SiteId site) {
    return names.sites().location(names.origin(context, site).site);
}

/// The remark that the report starts with.
Remark stop_of(const TraceNames& names, const Finding& finding) {
    const std::span<const Remark> remarks = names.trace().remarks;
    const auto found = std::ranges::find_if(remarks, [&](const Remark& remark) {
        return remark.role != Role::rival && remark.role != Role::holds &&
               location_of(names, remark.context, remark.site).text() == finding.location().text();
    });
    return found == remarks.end() ? Remark{} : *found;
}

const char* state_of(Role role) {
    switch (role) {
        case Role::culprit: return "fails";
        case Role::waits: return "waits";
        case Role::spins: return "spins";
        default: return nullptr;
    }
}

/// Threads are fibers, which gdb does not know of.
std::string list_threads(const TraceNames& names, runtime::ThreadId current) {
    const auto at = [](std::string_view state, const Location& place) {
        return fmt::format("{} at {} in {}", state, place.text(), place.function);
    };
    std::map<runtime::ThreadId, std::string> states;
    std::map<runtime::ThreadId, Location> latest;
    for (const runtime::EventRecord& event : names.trace().events) {
        if (event.operation.kind == runtime::EventKind::create) {
            states[static_cast<runtime::ThreadId>(event.address)] = "has taken no step";
        } else if (event.operation.kind == runtime::EventKind::end) {
            states[event.thread] = "has ended";
            latest.erase(event.thread);
            continue;
        }
        if (Location place = location_of(names, event.context, event.site);
            place.known() && event.operation.kind != runtime::EventKind::commit) {
            latest[event.thread] = std::move(place);
        }
    }
    for (const auto& [thread, place] : latest) {
        states[thread] = at("was last", place);
    }
    for (const Remark& remark : names.trace().remarks) {
        if (const char* state = state_of(remark.role)) {
            states[remark.thread] = at(state, location_of(names, remark.context, remark.site));
        }
    }
    std::string text;
    for (const auto& [thread, state] : states) {
        text += fmt::format("{} {} {}\n", thread == current ? '*' : ' ',
                            printable(names.thread(thread)), printable(state));
    }
    return text;
}

void set_variable(const char* name, const std::string& value) {
    checked(setenv(name, value.substr(0, longest_text).c_str(), 1), "cannot set a variable");
}

int inherited(int descriptor) {
    checked(fcntl(descriptor, F_SETFD, 0), "cannot pass a descriptor on");
    return descriptor;
}

}  // namespace

void debug(const Recipe& recipe, const frontend::Program& program,
           const runtime::Schedule& schedule, const runtime::Trace& trace,
           const std::string& compiler, const std::vector<std::string>& gdb_arguments,
           Watchdog& watchdog) {
    const llvm::ErrorOr<std::string> gdb = llvm::sys::findProgramByName("gdb");
    if (!gdb) {
        throw Refusal("gdb is not on the PATH; install it, or leave out --gdb");
    }
    const Descriptor executable = build_for_debugger(recipe, program, compiler, watchdog);
    runtime::Channel channel;
    channel.post({.schedule = schedule, .waypoints = {}, .detailed = true});

    // The user's text reaches the script in variables, so none of it is ever part of a command.
    const TraceNames names(trace, program.sites);
    Remark stop{};
    std::string failure;
    if (trace.outcome.ending == runtime::Ending::violation) {
        const Finding finding = make_finding(trace, program.sites, false);
        stop = stop_of(names, finding);
        failure = fmt::format("violation ({}): {}", name_of(finding.kind), finding.message);
    }
    set_variable("PLAIT_FAILURE", printable(failure));
    set_variable("PLAIT_THREADS", list_threads(names, stop.thread));
    set_variable(runtime::stop_variable, fmt::format("{},{}", stop.thread, stop.site));
    set_variable(runtime::channel_variable, fmt::format("{},-1", inherited(channel.descriptor())));

    const std::string script = installed("share/plait/replay-gdb.py");
    const std::string path = fmt::format("/dev/fd/{}", inherited(executable.get()));
    std::vector<llvm::StringRef> words{"gdb", "-quiet", "-se", path, "-x", script};
    words.insert(words.end(), gdb_arguments.begin(), gdb_arguments.end());
    // Ctrl-C is for gdb, but nothing is left to report or clean up after these.
    std::signal(SIGTERM, SIG_DFL);
    std::signal(SIGHUP, SIG_DFL);
    worker_status->stage = Stage::debugging;
    std::string cause;
    if (llvm::sys::ExecuteAndWait(*gdb, words, std::nullopt, {}, 0, 0, &cause) < 0) {
        throw Refusal(fmt::format("gdb failed: {}", cause));
    }
}

}  // namespace plait::drivers
