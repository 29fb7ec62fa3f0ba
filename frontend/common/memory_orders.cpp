#include "frontend/common/memory_orders.hpp"

#include <algorithm>
#include <array>

namespace plait::frontend {

namespace {

/// By the value of `__ATOMIC_RELAXED` and the rest. Consume is acquire.
constexpr std::array<plait_order, 6> orders{PLAIT_RELAXED, PLAIT_ACQUIRE, PLAIT_ACQUIRE,
                                            PLAIT_RELEASE, PLAIT_ACQ_REL, PLAIT_SEQ_CST};

bool is_allowed(plait_order order, OrderUse use) {
    switch (use) {
        case OrderUse::load: return order != PLAIT_RELEASE && order != PLAIT_ACQ_REL;
        case OrderUse::store: return order != PLAIT_ACQUIRE && order != PLAIT_ACQ_REL;
        case OrderUse::failure:
        case OrderUse::other: break;
    }
    return true;
}

/// Code often repeats the order of a success for the failure, where C forbids a release. Clang then
/// takes it for relaxed and GCC for seq_cst, so a proof for the first holds for both.
plait_order effect_of(plait_order order, OrderUse use) {
    return use == OrderUse::failure && !is_allowed(order, OrderUse::load) ? PLAIT_RELAXED : order;
}

std::string order_refusal(OrderUse use) {
    const std::string forbidden = "C forbids this memory order for ";
    switch (use) {
        case OrderUse::load: return forbidden + "a load; use relaxed, consume, acquire or seq_cst";
        case OrderUse::store: return forbidden + "a store; use relaxed, release or seq_cst";
        case OrderUse::failure:
        case OrderUse::other: break;
    }
    return "this value is no memory order; use one of the memory_order constants";
}

}  // namespace

bool is_order_refusal(const std::string& reason) {
    return reason == forbidden_order_refusal ||
           std::ranges::any_of(
               std::array{OrderUse::load, OrderUse::store, OrderUse::failure, OrderUse::other},
               [&](OrderUse use) { return order_refusal(use) == reason; });
}

Value with_order(Builder& builder, Value order, OrderUse use, unsigned width,
                 const std::function<Value(plait_order)>& access) {
    const Origin origin = builder.origin();
    const Value result = builder.variable(width);
    const BlockId after = builder.new_block();
    for (unsigned number = 0; number < orders.size(); ++number) {
        const plait_order next = orders.at(number);
        const Value matches = builder.binary(PLAIT_EQ, order, number);
        if (matches.is(0) || !is_allowed(next, use)) {
            continue;
        }
        builder.choose(matches, [&] {
            builder.set_origin(origin);
            builder.assign(result, access(effect_of(next, use)));
            builder.jump(after);
        });
    }
    builder.refuse(order_refusal(use));
    builder.enter(after);
    return builder.read(result);
}

}  // namespace plait::frontend
