#include "frontend/common/memory_orders.hpp"

#include <array>

namespace plait::frontend {

namespace {

/// By the value of `__ATOMIC_RELAXED` and the rest. Consume is acquire.
constexpr std::array<plait_order, 6> orders{PLAIT_RELAXED, PLAIT_ACQUIRE, PLAIT_ACQUIRE,
                                            PLAIT_RELEASE, PLAIT_ACQ_REL, PLAIT_SEQ_CST};

}  // namespace

Value with_order(Builder& builder, Value order, OrderUse kind, unsigned width,
                 const std::function<Value(plait_order)>& access) {
    const Origin origin = builder.origin();
    const Value result = builder.variable(width);
    const BlockId after = builder.new_block();
    for (unsigned number = 0; number < orders.size(); ++number) {
        const plait_order next = orders.at(number);
        // As in GCC, an order that is not valid for the access is the strongest.
        const bool is_valid = kind == OrderUse::other || next == PLAIT_RELAXED ||
                              next == (kind == OrderUse::load ? PLAIT_ACQUIRE : PLAIT_RELEASE);
        const Value matches =
            next == PLAIT_SEQ_CST ? constant(1, 1) : builder.binary(PLAIT_EQ, order, number);
        if (matches.is(0) || (!is_valid && next != PLAIT_SEQ_CST)) {
            continue;
        }
        builder.choose(matches, [&] {
            builder.set_origin(origin);
            builder.assign(result, access(next));
            builder.jump(after);
        });
        if (matches.is(1)) {
            break;
        }
    }
    builder.enter(after);
    return builder.read(result);
}

}  // namespace plait::frontend
