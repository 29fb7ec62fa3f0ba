#include <array>

#include "runtime/native/ending.hpp"
#include "runtime/native/leaks.hpp"
#include "runtime/native/lifetimes.hpp"
#include "runtime/native/memory.hpp"

namespace plait::runtime {

namespace {

using ThreadArguments = std::array<plait_value, 3>;

/// A term belongs to one thread, so an argument that has one travels through a hidden cell.
Access mailbox(SiteId site, ThreadId child, std::uint32_t argument) {
    constexpr Address mailboxes = Address{1} << 60;
    return hidden_access({site, argument + 1},
                         Value(address_width, mailboxes + 4 * Address{child} + argument),
                         MemoryOrder::relaxed);
}

void run_thread(SiteId site, ThreadArguments arguments) {
    Event(EventKind::start, {site}).complete();
    for (std::uint32_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].term != 0) {
            arguments[index] =
                resize(load(mailbox(site, current_thread().id, index)), address_width).pair();
        }
    }
    __plait_call_indirect(site, arguments[0])(2, &arguments[1]);
}

}  // namespace

extern "C" {

plait_value __plait_native_self(plait_site, unsigned, const plait_value*) {
    return {current_thread().id, 0};
}

plait_value __plait_native_reserve_thread(plait_site site, unsigned, const plait_value*) {
    begin_tracing(site);
    const PointKey key = key_of({site});
    const auto [entry, fresh] = machine->thread_ids.try_emplace(key, machine->thread_count);
    if (fresh) {
        if (++machine->thread_count > limits::threads) {
            add_remark(remark_on(current_thread(), Role::culprit, site));
            machine->recorder.end_run(Ending::overflow, "the program creates too many threads");
        }
        machine->recorder.append(machine->recorder.area().threads, key);
    }
    return {entry->second, 0};
}

plait_value __plait_native_start_thread(plait_site site, unsigned, const plait_value* arguments) {
    const auto child = static_cast<ThreadId>(arguments[0].bits);
    const ThreadArguments passed{arguments[1], arguments[2], arguments[3]};
    for (std::uint32_t index = 0; index < passed.size(); ++index) {
        if (passed[index].term != 0) {
            store(mailbox(site, child, index), Value(max_width, passed[index]));
        }
    }
    note_new_thread({site, std::tuple_size_v<ThreadArguments> + 1});
    await_step(site, step_of({EventKind::create}));
    Thread& parent = current_thread();
    if (machine->scheduler.find(child) != nullptr) {
        diverge(parent, "two threads are created at one execution point");
    }
    Event event(EventKind::create, {site});
    event.set_subject(Value(address_width, child));
    parent.note_change();
    if (machine->checks_races()) {
        machine->locksets.create(parent.id, child);
    }
    machine->scheduler.start_thread(child, [site, passed] { run_thread(site, passed); });
    event.complete();
    return {};
}

plait_value __plait_native_join(plait_site site, unsigned, const plait_value* arguments) {
    with_constant(site, as_address(arguments[0]), [site](std::uint64_t id) {
        if (id >= machine->thread_count) {
            fail(ViolationKind::crash, site, "joining a thread that was never created");
        }
        // A handle is stored just before its thread starts.
        const auto has_ended = [id] {
            const Thread* awaited = machine->scheduler.find(id);
            return awaited != nullptr && awaited->state == ThreadState::ended;
        };
        const bool goes = await_step(site, step_of({EventKind::join}, has_ended));
        Event event(EventKind::join, {site});
        event.set_subject(Value(address_width, id));
        if (!goes) {
            event.block_for_good();
        }
        current_thread().note_change();
        if (machine->checks_races()) {
            machine->locksets.join(current_thread().id, static_cast<ThreadId>(id));
        }
        event.complete();
        return Value();
    });
    return {};
}

plait_value __plait_native_end_thread(plait_site site, unsigned, const plait_value*) {
    note_ending_thread({site});
    await_step(site, step_of({EventKind::end}));
    Thread& thread = current_thread();
    // However a thread gets here, it ends at one execution point.
    thread.frames.resize(1);
    Event event(EventKind::end, {0});
    end_objects_of(thread);
    event.complete();
    machine->scheduler.leave(ThreadState::ended);
}

}  // extern "C"

}  // namespace plait::runtime
