#include <algorithm>

#include "runtime/native/events.hpp"
#include "runtime/native/output.hpp"

namespace plait::runtime {

namespace {

/// As `plait_option` in the library's primitives.h.
enum class LibraryOption : std::uint8_t { spurious_wakeups, store_buffers, old_stores };

struct Uninterpreted {
    unsigned number;
    unsigned width;
    bool may_fault;
};

plait_term record_application(SiteId site, const Uninterpreted& function, Bits result,
                              std::span<const plait_value> arguments) {
    Event event(EventKind::apply, {site});
    event->operation.function = function.number;
    event->operation.result_width = static_cast<std::uint8_t>(function.width);
    event->operation.may_fault = function.may_fault;
    for (const plait_value& argument : arguments) {
        machine->recorder.add_operand(Value(max_width, argument).operand(), argument.bits);
    }
    const Value value = event.result(function.width, result & low_bits(function.width));
    event.complete();
    return value.term;
}

bool is_set(LibraryOption option) {
    const Settings& settings = machine->settings;
    switch (option) {
        case LibraryOption::spurious_wakeups: return settings.spurious_wakeups;
        case LibraryOption::old_stores: return keeps_old_stores(settings.model);
        case LibraryOption::store_buffers:
            return has_store_buffers(settings.model) && !settings.library_calls_drain;
    }
    return false;
}

}  // namespace

void write_output(std::string_view text) {
    if (machine->detailed) {
        auto& output = machine->recorder.area().output;
        output.size +=
            text.copy(output.items.data() + output.size, output.items.size() - output.size);
    }
}

extern "C" {

plait_term __plait_binary(unsigned op, unsigned width, plait_term left_term, plait_term right_term,
                          plait_bits left, plait_bits right) {
    const auto kind = static_cast<Operator>(op);
    return machine->recorder.term(kind, is_comparison(kind) ? 1 : width,
                                  Value(width, plait_value{left, left_term}).operand(),
                                  Value(width, plait_value{right, right_term}).operand());
}

plait_term __plait_resize(plait_term term, unsigned width, int is_signed) {
    Recorder& recorder = machine->recorder;
    if (term == 0 || recorder.width_of(term) == width) {
        return term;
    }
    const bool extends_sign = is_signed != 0 && width > recorder.width_of(term);
    return recorder.term(extends_sign ? Operator::sign_extend : Operator::resize, width, term);
}

plait_term __plait_apply(plait_site site, unsigned function, unsigned width, plait_bits result,
                         unsigned count, const plait_value* arguments) {
    return record_application(site, {function, width, false}, result, {arguments, count});
}

plait_term __plait_apply_foreign(plait_site site, unsigned function, unsigned width,
                                 plait_bits result, unsigned count, const plait_value* arguments) {
    return record_application(site, {function, width, true}, result, {arguments, count});
}

plait_value __plait_native_select(plait_site, unsigned, const plait_value* arguments) {
    return select(Value(1, arguments[0]), as_address(arguments[1]), as_address(arguments[2]))
        .pair();
}

plait_value __plait_native_choose(plait_site site, unsigned, const plait_value*) {
    return choose({site}, 2).pair();
}

plait_value __plait_native_option(plait_site, unsigned, const plait_value* arguments) {
    return {is_set(static_cast<LibraryOption>(arguments[0].bits)), 0};
}

plait_value __plait_native_output(plait_site, unsigned, const plait_value* arguments) {
    const auto byte = static_cast<char>(arguments[0].bits);
    write_output({&byte, 1});
    return {};
}

}  // extern "C"

}  // namespace plait::runtime
