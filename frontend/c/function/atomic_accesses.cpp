#include "frontend/c/function/atomic_accesses.hpp"

namespace plait::frontend {

unsigned AtomicAccesses::width_of(const Lvalue& object) {
    if (is_scalar(object.type)) {
        return layout_.stored_width(object.type);
    }
    const std::uint64_t size = layout_.size(plain(object.type));
    if (size == 0 || size > widest / 8) {
        accesses_.move_to(object);
        builder_.refuse(
            "only atomic objects of 1 to 4096 bytes are modelled; guard this one with a mutex");
        return 8;
    }
    return 8 * size;
}

Value AtomicAccesses::load(const Lvalue& object, unsigned width, plait_order order) {
    const std::optional<Value> mask = partial_mask(object, width);
    return mask ? builder_.call_native(
                      "padded_load", {object.location, word(width / 8), word(order), *mask}, width)
                : builder_.load(object.location, width, order);
}

Value AtomicAccesses::exchange(const Lvalue& object, Value bits, plait_order order) {
    const std::optional<Value> mask = partial_mask(object, bits.width);
    return mask ? builder_.call_native(
                      "padded_exchange",
                      {object.location, word(bits.width / 8), word(order), *mask, bits}, bits.width)
                : builder_.update(PLAIT_EXCHANGE, object.location, bits, order);
}

Builder::Exchange AtomicAccesses::compare_exchange(const Lvalue& object, Value expected,
                                                   Value desired, plait_order order,
                                                   plait_order failure_order, bool weak) {
    const unsigned width = expected.width;
    const std::optional<Value> mask = partial_mask(object, width);
    if (!mask) {
        return builder_.compare_exchange(object.location, expected, desired, order, failure_order,
                                         weak);
    }
    const Value allowed = weak ? builder_.call_native("weak_may_succeed", {}, 1) : constant(1, 1);
    const Value found = builder_.call_native("padded_compare_exchange",
                                             {object.location, word(width / 8), word(order), *mask,
                                              expected, desired, word(failure_order), allowed},
                                             width);
    return {builder_.binary(PLAIT_AND, allowed, builder_.binary(PLAIT_EQ, found, expected)), found};
}

std::optional<Value> AtomicAccesses::partial_mask(const Lvalue& object, unsigned width) {
    if (is_scalar(object.type)) {
        return std::nullopt;
    }
    const Value mask = constant(width, layout_.value_mask(object.type));
    return mask.is(low_bits(width)) ? std::nullopt : std::optional(mask);
}

}  // namespace plait::frontend
