#include "runtime/protocol/trace_check.hpp"

#include <algorithm>

#include "runtime/limits.hpp"

namespace plait::runtime {
namespace {

/// Looks at the bytes, since it is undefined to read a `bool` that holds another value.
template <class... Flags>
bool are_flags(const Flags&... flags) {
    return (*reinterpret_cast<const unsigned char*>(&flags) | ...) <= 1;
}

/// An optional is its value, and then a flag.
bool has_sound_flag(const std::optional<Remark>& remark) {
    static_assert(sizeof remark == sizeof(Remark) + alignof(Remark));
    return are_flags(reinterpret_cast<const unsigned char*>(&remark)[sizeof(Remark)]);
}

// The checked program can overwrite its trace, so an enumeration may hold any number.

bool is_known(Ending value) {
    switch (value) {
        case Ending::lost:
        case Ending::completed:
        case Ending::stopped:
        case Ending::violation:
        case Ending::refusal:
        case Ending::overflow:
        case Ending::diverged: return true;
    }
    return false;
}

bool is_known(ViolationKind value) {
    switch (value) {
        case ViolationKind::assertion:
        case ViolationKind::data_race:
        case ViolationKind::deadlock:
        case ViolationKind::livelock:
        case ViolationKind::use_after_free:
        case ViolationKind::double_free:
        case ViolationKind::invalid_access:
        case ViolationKind::uninitialized_read:
        case ViolationKind::lock_misuse:
        case ViolationKind::barrier_misuse:
        case ViolationKind::leak:
        case ViolationKind::not_linearizable:
        case ViolationKind::crash: return true;
    }
    return false;
}

bool is_known(ContextKind value) {
    switch (value) {
        case ContextKind::thread:
        case ContextKind::call:
        case ContextKind::iteration:
        case ContextKind::split: return true;
    }
    return false;
}

bool is_known(ObjectKind value) {
    switch (value) {
        case ObjectKind::global:
        case ObjectKind::constant:
        case ObjectKind::thread_storage:
        case ObjectKind::local:
        case ObjectKind::heap: return true;
    }
    return false;
}

bool is_known(Role value) {
    switch (value) {
        case Role::culprit:
        case Role::rival:
        case Role::waits:
        case Role::spins:
        case Role::holds: return true;
    }
    return false;
}

bool is_known(CutReason value) {
    switch (value) {
        case CutReason::loop:
        case CutReason::endless_loop:
        case CutReason::recursion:
        case CutReason::laps:
        case CutReason::never_ends:
        case CutReason::values:
        case CutReason::step_limit: return true;
    }
    return false;
}

bool is_known(MemoryOrder value) {
    switch (value) {
        case MemoryOrder::plain:
        case MemoryOrder::relaxed:
        case MemoryOrder::acquire:
        case MemoryOrder::release:
        case MemoryOrder::acq_rel:
        case MemoryOrder::seq_cst: return true;
    }
    return false;
}

bool is_known(Buffering value) {
    switch (value) {
        case Buffering::direct:
        case Buffering::buffered:
        case Buffering::drains: return true;
    }
    return false;
}

unsigned operand_count_of(Operator op) {
    return is_binary(op) ? 2 : op == Operator::select ? 3 : op == Operator::constant ? 0 : 1;
}

class TraceCheck {
public:
    explicit TraceCheck(const Trace& trace) : trace_(trace) {}

    bool is_sound(const Outcome& outcome) const {
        return is_known(outcome.ending) && is_known(outcome.violation) &&
               are_flags(outcome.provisional) && outcome.text.back() == '\0' &&
               (outcome.ending != Ending::diverged || !trace_.remarks.empty());
    }

    bool is_sound(const ContextRecord& context) const {
        const auto index = &context - trace_.contexts.data();
        return index == 0 || (context.parent < index && is_known(context.kind));
    }

    bool is_sound(const TermRecord& term) const {
        const auto index = &term - trace_.terms.data();
        if (index == 0) {
            return true;
        }
        if (class_of(term.op) == OperatorClass::invalid || term.width == 0 ||
            term.width > max_width) {
            return false;
        }
        if (term.op == Operator::variable) {
            return term.operands[0] < trace_.events.size();
        }
        for (unsigned position = 0; position < term.operands.size(); ++position) {
            const TraceTerm operand = term.operands[position];
            if (operand >= index || (operand == 0 && position < operand_count_of(term.op))) {
                return false;
            }
        }
        const auto width = [&](unsigned position) {
            return trace_.terms[term.operands[position]].width;
        };
        if (term.op == Operator::lookup &&
            (trace_.table.empty() || trace_.terms[term.operands[0]].op != Operator::constant)) {
            return false;
        }
        if (term.op == Operator::select) {
            return width(0) == 1 && width(1) == term.width && width(2) == term.width;
        }
        return !is_binary(term.op) ||
               (width(0) == width(1) && term.width == (is_comparison(term.op) ? 1 : width(0)));
    }

    bool is_sound(const Operation<TraceTerm>& operation) const {
        return traits_of(operation.kind).exists && operation.size <= sizeof(Bits) &&
               is_known(operation.order) && is_known(operation.failure_order) &&
               is_known(operation.buffering) && is_known(operation.cut_reason) &&
               operation.page_change <= PageChange::discard &&
               operation.input_format <= InputFormat::binary64 &&
               operation.call_part <= CallPart::judges && operation.result_width <= max_width &&
               are_flags(operation.hidden, operation.hosted, operation.may_fault, operation.local,
                         operation.draft, operation.tolerated, operation.cyclic, operation.endless,
                         operation.polls, operation.weak, operation.may_lag,
                         operation.spares_own_blocks) &&
               std::max({operation.subject, operation.value, operation.undefined,
                         operation.condition, operation.enabled, operation.required}) <
                   trace_.terms.size();
    }

    bool is_sound(const EventRecord& event) const {
        if (!is_sound(event.operation) || !is_point(event.thread, event.context) ||
            !are_flags(event.blocked, event.wrote, event.forwarded) ||
            std::size_t{event.first_operand} + event.operand_count > trace_.operands.size()) {
            return false;
        }
        const auto is_earlier = [&](TraceEvent other) {
            return other < &event - trace_.events.data();
        };
        if (event.lag != 0 &&
            !(is_earlier(event.missed) && (event.source == no_event || is_earlier(event.source)))) {
            return false;
        }
        switch (event.operation.kind) {
            case EventKind::create:
            case EventKind::join: return event.address < limits::threads;
            case EventKind::commit: return is_earlier(event.issue);
            default: return true;
        }
    }

    bool is_sound(const Lag& lag) const {
        return lag.thread < limits::threads && are_flags(lag.is_plain);
    }

    bool is_sound(const Input& input) const { return input.thread < limits::threads; }
    bool is_sound(const TestRecord& test) const {
        return test.callers <= most_callers && test.calls_each <= most_calls_each &&
               test.operation_count > 0 && test.operation_count <= most_operations &&
               are_flags(test.has_roles, test.has_waits, test.has_model, test.is_causal) &&
               std::ranges::all_of(test.names, [](const auto& name) { return name.back() == 0; });
    }

    bool is_sound(const CallRecord& call) const {
        const bool has_event =
            call.thread == 0 ||
            (call.begin < trace_.events.size() && trace_.events[call.begin].thread == call.thread);
        return !trace_.test.empty() && has_event && call.caller < most_callers &&
               call.operation < most_operations && call.expected_count <= call.expected.size() &&
               are_flags(call.has_argument, call.has_returned, call.is_blamed);
    }

    bool is_sound(const OperandRecord& operand) const { return operand.term < trace_.terms.size(); }

    bool is_sound(const ObjectRecord& object) const {
        return is_known(object.kind) && are_flags(object.is_mapping) &&
               object.size <= limits::mapping_bytes && is_point(object.owner, object.birth);
    }

    bool is_sound(const InitialRecord& initial) const { return are_flags(initial.hidden); }

    bool is_sound(const Remark& remark) const {
        return is_known(remark.role) && is_point(remark.thread, remark.context) &&
               (remark.event == no_event || remark.event < trace_.events.size());
    }

    bool is_sound(const PassedViolation& passed) const {
        return is_known(passed.kind) && are_flags(passed.provisional) && is_sound(passed.culprit) &&
               has_sound_flag(passed.rival) && (!passed.rival || is_sound(*passed.rival));
    }

    bool is_sound(const Turn& turn) const {
        return turn.actor.thread < limits::threads && are_flags(turn.actor.buffer);
    }

    template <class Record>
    bool is_sound(std::span<const Record> column) const {
        return std::ranges::all_of(column, [this](const Record& item) { return is_sound(item); });
    }

private:
    bool is_point(ThreadId thread, TraceContext context) const {
        return thread < limits::threads && context < trace_.contexts.size();
    }

    const Trace& trace_;
};

}  // namespace

std::string_view find_damage(const Trace& trace) {
    const TraceCheck check(trace);
    // The first context and the first term stand for none, and must be there.
    const std::initializer_list<std::pair<std::string_view, bool>> parts{
        {"the outcome", check.is_sound(trace.outcome)},
        {"a context", !trace.contexts.empty() && check.is_sound(trace.contexts)},
        {"a term", !trace.terms.empty() && check.is_sound(trace.terms)},
        {"an event", check.is_sound(trace.events)},
        {"an operand", check.is_sound(trace.operands)},
        {"an object", check.is_sound(trace.objects)},
        {"an initial value", check.is_sound(trace.initials)},
        {"a remark", check.is_sound(trace.remarks)},
        {"a turn", check.is_sound(trace.turns)},
        {"a lag", check.is_sound(trace.lags)},
        {"an input", check.is_sound(trace.inputs)},
        {"a call", check.is_sound(trace.test) && check.is_sound(trace.calls)},
        {"a violation", check.is_sound(trace.passed)}};
    for (const auto& [name, sound] : parts) {
        if (!sound) {
            return name;
        }
    }
    return {};
}

}  // namespace plait::runtime
