#include <fmt/format.h>

#include <algorithm>

#include "runtime/native/bounds.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/events.hpp"
#include "runtime/native/leaks.hpp"
#include "runtime/native/lifetimes.hpp"

namespace plait::runtime {

namespace {

void enter_call(SiteId site, std::uint64_t callee, bool recursive) {
    Thread& thread = current_thread();
    thread.site = site;
    count_step(thread, site);
    Frame call{
        .kind = ContextKind::call, .site = site, .index = callee, .branches = __plait_branches};
    if (recursive) {
        const auto outer =
            std::find_if(thread.frames.rbegin(), thread.frames.rend(), [site](const Frame& frame) {
                return frame.site == site && frame.kind == ContextKind::call;
            });
        if (outer != thread.frames.rend()) {
            call.dependent_levels = outer->dependent_levels + (outer->branches != call.branches);
        }
        if (exceeds_bound(site, call.dependent_levels)) {
            cut(site, CutReason::recursion);
        }
    }
    thread.frames.push_back(call);
}

[[noreturn]] void stop_for_good(EventKind kind, SiteId site, ThreadState state) {
    Event(kind, {site}).complete();
    machine->scheduler.leave(state);
}

}  // namespace

extern "C" {

plait_u64 __plait_branches = 0;

void __plait_branch(plait_site site, int taken, plait_term condition, unsigned exits) {
    Event event(EventKind::branch, {site});
    event->operation.subject = condition;
    event->operation.loop_exits = exits;
    event->read = taken != 0;
    ++__plait_branches;
    auto& frames = current_thread().frames;
    for (auto frame = frames.rbegin(); exits != 0 && frame != frames.rend(); ++frame) {
        if (frame->kind == ContextKind::iteration) {
            frame->exit_depends_on_schedule |= (exits & 1) != 0;
            exits >>= 1;
        }
    }
    event.complete();
}

void __plait_merge(plait_site site) {
    Event(EventKind::merge, {site}).complete();
}

plait_term __plait_phi(unsigned width, plait_bits bits, plait_term term) {
    Recorder& recorder = machine->recorder;
    const TraceEvent merge = recorder.last_event();
    const std::uint32_t result = recorder.event(merge).operand_count;
    recorder.add_operand(Value(width, plait_value{bits, term}).operand(), bits);
    return recorder.term(Operator::variable, width, merge, result);
}

void __plait_call_enter(plait_site site, int recursive) {
    enter_call(site, 0, recursive != 0);
}

void __plait_call_leave(void) {
    current_thread().frames.pop_back();
}

plait_function* __plait_call_indirect(plait_site site, plait_value callee) {
    const Value target = as_address(callee);
    constexpr Address stride = PLAIT_FUNCTION_ADDRESS(1) - PLAIT_FUNCTION_BASE;
    const Address offset = target.address() - PLAIT_FUNCTION_BASE;
    if (target.term != 0) {
        record_split(site, target);
    }
    if (offset % stride != 0 || offset / stride >= __plait_program.function_count) {
        fail(ViolationKind::invalid_access, site,
             target.bits == 0
                 ? "call through a null pointer"
                 : fmt::format("call to {:#x}, where no function is", target.address()));
    }
    enter_call(site, target.address(), true);
    return __plait_program.functions[offset / stride];
}

void __plait_fail(plait_site site, unsigned failure) {
    switch (failure) {
        case PLAIT_FAIL_ASSERTION: fail(ViolationKind::assertion, site, {});
        case PLAIT_FAIL_UNINITIALIZED: fail(ViolationKind::uninitialized_read, site, {});
        case PLAIT_FAIL_INVALID_ACCESS: fail(ViolationKind::invalid_access, site, {});
        default: fail(ViolationKind::crash, site, {});
    }
}

void __plait_refuse(plait_site site) {
    refuse(site, {});
}

plait_value __plait_native_violation(plait_site site, unsigned, const plait_value* arguments) {
    fail(static_cast<ViolationKind>(arguments[0].bits), site, constant_text(arguments[1]));
}

plait_value __plait_native_refusal(plait_site site, unsigned, const plait_value* arguments) {
    refuse(site, constant_text(arguments[0]));
}

/// Takes the number of a coverage probe in place of a site.
plait_value __plait_native_probe(plait_site probe, unsigned, const plait_value*) {
    if (const auto counts = machine->channel.probe_counts(); probe < counts.size()) {
        ++counts[probe];
    }
    return {};
}

plait_value __plait_native_exit(plait_site site, unsigned, const plait_value* arguments) {
    look_for_leaks(site);
    machine->recorder.area().outcome.exit_status = static_cast<int>(arguments[0].bits);
    stop_for_good(EventKind::exit, site, ThreadState::exiting);
}

plait_value __plait_native_assumption_failed(plait_site site, unsigned, const plait_value*) {
    stop_for_good(EventKind::assumption_failed, site, ThreadState::stopped);
}

}  // extern "C"

}  // namespace plait::runtime
