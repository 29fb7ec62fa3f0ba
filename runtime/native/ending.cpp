#include "runtime/native/ending.hpp"

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include "runtime/native/consistency.hpp"
#include "runtime/native/debugging.hpp"
#include "runtime/native/events.hpp"

namespace plait::runtime {

namespace {

[[noreturn]] void end_run(Ending ending, std::string_view message) {
    Recorder& recorder = machine->recorder;
    TraceArea& area = recorder.area();
    if (const std::optional<ForbiddenLag> forbidden =
            area.lags.size != 0 ? find_forbidden_lag(area.events.view()) : std::nullopt) {
        area.remarks.size = 0;
        add_remark(remark_on(forbidden->event, Role::culprit));
        ending = Ending::diverged;
        message = forbidden->reason;
    }
    for (const std::uint64_t label : machine->labels) {
        recorder.append(area.labels, label);
    }
    if (machine->detailed) {
        for (Object& object : machine->objects.all()) {
            if (object.alive() || object.listed()) {
                object.list(recorder);
            }
        }
    }
    recorder.end_run(ending, message);
}

bool any_thread(ThreadState state) {
    return std::ranges::any_of(machine->scheduler.threads(), [state](const auto& thread) {
        return thread && thread->state == state;
    });
}

/// Whether a spinning thread's try-lock might fail within another one's iteration. Only a prover
/// can tell where that leads.
bool may_meet_while_spinning() {
    std::map<Address, std::set<ThreadId>> takers;
    std::set<std::pair<Address, ThreadId>> triers;
    for (const auto& thread : machine->scheduler.threads()) {
        if (!thread || thread->state != ThreadState::spinning) {
            continue;
        }
        for (const Observation& observation : thread->watched) {
            if (observation.space == Space::taken_mutex) {
                takers[observation.address].insert(thread->id);
            } else if (observation.space == Space::mutex) {
                triers.emplace(observation.address, thread->id);
            }
        }
    }
    return std::ranges::any_of(triers, [&](const auto& trier) {
        return takers[trier.first].size() > takers[trier.first].count(trier.second);
    });
}

void remark_on_held_mutexes() {
    for (const auto& thread : machine->scheduler.threads()) {
        for (std::size_t index = 0; thread && index < thread->held.size(); ++index) {
            const HeldMutex& held = thread->held[index];
            add_remark(held.event != no_event
                           ? remark_on(held.event, Role::holds)
                           : remark_on(*thread, Role::holds, held.site, held.key));
        }
    }
}

bool goes_past(const PassedViolation& violation) {
    auto& passed = machine->recorder.area().passed;
    if (!machine->keeps_going() || passed.size + 1 == machine->settings.ends_at_violation) {
        return false;
    }
    machine->recorder.append(passed, violation);
    return true;
}

[[noreturn]] void end_at_race(const PassedViolation& race) {
    add_remark(race.culprit);
    add_remark(*race.rival);
    machine->recorder.area().outcome.provisional = race.provisional;
    fail(ViolationKind::data_race, race.provisional
                                       ? "an access races with the end of its object's lifetime"
                                       : "two accesses conflict, and nothing orders them");
}

void on_fatal_signal(int signal) {
    Thread& thread = current_thread();
    // No call takes less than 16 bytes of a real program's 8 MiB stack.
    constexpr std::size_t deepest_real_stack = (std::size_t{8} << 20) / 16;
    constexpr std::size_t deep = 1000;
    const std::size_t depth = thread.frames.size();
    add_remark(remark_on(thread, Role::culprit, thread.site));
    if (signal == SIGSEGV && depth > deep && depth <= deepest_real_stack) {
        machine->recorder.end_run(Ending::overflow, "calls are nested too deeply");
    }
    machine->recorder.area().outcome.violation = ViolationKind::crash;
    machine->recorder.end_run(Ending::violation, signal == SIGSEGV && depth > deep
                                                     ? "stack overflow"
                                                     : "a native call was ended by a signal");
}

}  // namespace

Remark offered(const Remark& remark) {
    if (debugging) {
        offer_stop(remark);
    }
    return remark;
}

Remark remark_on(Thread& thread, Role role, SiteId site, Address address) {
    return offered(
        {role, thread.id, thread.traced_frame(machine->recorder).context, site, no_event, address});
}

Remark remark_on(TraceEvent event, Role role) {
    const EventRecord& record = machine->recorder.event(event);
    const Address address = record.operation.kind == EventKind::join ? 0 : record.address;
    return offered({role, record.thread, record.context, record.site, event, address});
}

void add_remark(const Remark& remark) {
    Recorder& recorder = machine->recorder;
    recorder.append(recorder.area().remarks, remark);
    if (Object* object = machine->objects.near(remark.address)) {
        object->list(recorder);
    }
}

void fail(ViolationKind kind, std::string_view message) {
    machine->recorder.area().outcome.violation = kind;
    end_run(Ending::violation, message);
}

void fail(ViolationKind kind, SiteId site, std::string_view message, Address address) {
    fail_with_event(kind, site, message, address);
    // The graph gets a dead end, at a point that no other event of the site has.
    Event(EventKind::assumption_failed, {site, ~0U}).complete();
    machine->scheduler.leave(ThreadState::stopped);
}

void fail_with_event(ViolationKind kind, SiteId site, std::string_view message, Address address) {
    if (Thread& thread = current_thread(); !thread.has_failed) {
        fail_with_event(kind, remark_on(thread, Role::culprit, site, address), message);
    }
}

void fail_with_event(ViolationKind kind, const Remark& culprit, std::string_view message) {
    current_thread().has_failed = true;
    if (!goes_past({kind, culprit})) {
        add_remark(culprit);
        fail(kind, message);
    }
}

void fail_race(TraceEvent event, TraceEvent rival, bool with_free) {
    if (current_thread().has_failed || (with_free && machine->deferred_race)) {
        return;
    }
    const PassedViolation race{ViolationKind::data_race, remark_on(event, Role::culprit),
                               remark_on(rival, Role::rival), with_free};
    if (with_free && !machine->keeps_going()) {
        machine->deferred_race = race;
    } else if (!goes_past(race)) {
        end_at_race(race);
    }
}

void refuse(SiteId site, std::string_view message) {
    add_remark(remark_on(current_thread(), Role::culprit, site));
    end_run(Ending::refusal, message);
}

void diverge(Thread& thread, std::string_view message) {
    add_remark(remark_on(thread, Role::culprit, thread.site));
    end_run(Ending::diverged, message);
}

void conclude() {
    machine->scheduler.wake_stuck_threads();
    const bool spins = any_thread(ThreadState::spinning);
    const bool stuck = spins || any_thread(ThreadState::active);
    const bool exits = any_thread(ThreadState::exiting);
    const bool stopped = any_thread(ThreadState::stopped) ||
                         (!machine->scheduler.is_replay() && may_meet_while_spinning());
    // A library call that polls has remarked that it waits.
    const bool is_livelock =
        std::ranges::count(machine->recorder.area().remarks.view(), Role::spins, &Remark::role) > 0;
    const bool is_ignored =
        stuck && !(is_livelock ? machine->settings.livelocks : machine->settings.deadlocks);

    if (stuck && !exits && !is_ignored && (!stopped || (spins && machine->settings.is_trapped))) {
        remark_on_held_mutexes();
        fail(is_livelock ? ViolationKind::livelock : ViolationKind::deadlock,
             is_livelock ? "no thread can end the wait of a spin loop" : "every thread is blocked");
    }
    machine->recorder.area().remarks.size = 0;
    if (machine->deferred_race) {
        end_at_race(*machine->deferred_race);
    }
    end_run(exits || !(stopped || is_ignored) ? Ending::completed : Ending::stopped, {});
}

void catch_fatal_signals() {
    static std::array<char, std::size_t{1} << 16> handler_stack;
    const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = on_fatal_signal;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace plait::runtime
