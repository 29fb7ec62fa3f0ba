#include "frontend/cxx/unwinding.hpp"

namespace plait::frontend::cxx {
namespace {

constexpr std::uint64_t exception_slot = 0;
constexpr std::uint64_t result_slot = 8;

}  // namespace

void PendingException::at_slot(Builder& builder, std::uint64_t offset,
                               const std::function<void(Value)>& access) {
    const Origin origin = builder.origin();
    if (!slots_) {
        Site site;
        site.kind = SiteKind::object;
        site.in_library = true;
        site.text = "the pending exception";
        slots_ = module_.add_global({.origin = module_.add_origin(std::move(site)),
                                     .flags = PLAIT_THREAD_LOCAL,
                                     .size = 16,
                                     .alignment = 8});
    }
    builder.set_origin(module_.derive_origin(origin, SiteKind::other, ""));
    module_.origins.back().in_library = true;
    access(builder.offset(
        builder.emit({.op = Op::thread_local_address, .code = *slots_}, address_width), offset));
    builder.set_origin(origin);
}

void PendingException::set(Builder& builder, Value exception) {
    at_slot(builder, exception_slot, [&](Value slot) {
        builder.store(slot, exception);
        builder.call_native("note_unwinding", {});
    });
}

Value PendingException::take(Builder& builder) {
    Value exception;
    at_slot(builder, exception_slot, [&](Value slot) {
        exception = builder.load(slot, address_width);
        builder.store(slot, word(0));
    });
    return exception;
}

Value PendingException::mark(Builder& builder) {
    return builder.call_native("mark_before_call", {}, address_width);
}

void PendingException::if_set(Builder& builder, const std::function<void()>& unwind,
                              std::optional<Value> mark) {
    const Origin origin = builder.origin();
    at_slot(builder, exception_slot, [&](Value slot) {
        const Value exception =
            mark ? builder.call_native("pending_since", {*mark, slot}, address_width)
                 : builder.load(slot, address_width);
        builder.choose(builder.is_nonzero(exception), [&] {
            builder.set_origin(origin);
            unwind();
        });
    });
}

void PendingException::begin_thread_exit(Builder& builder, Value result) {
    at_slot(builder, result_slot, [&](Value slot) { builder.store(slot, result); });
    set(builder, word(thread_exit));
}

Value PendingException::result_of_thread(Builder& builder) {
    Value result;
    at_slot(builder, result_slot, [&](Value slot) { result = builder.load(slot, address_width); });
    return result;
}

}  // namespace plait::frontend::cxx
