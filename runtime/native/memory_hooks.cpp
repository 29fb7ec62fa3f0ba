#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "runtime/native/ending.hpp"
#include "runtime/native/memory.hpp"

namespace plait::runtime {

namespace {

/// Block operations move this many bytes in a step.
constexpr std::uint64_t chunk_bytes = 8;

/// Of a `plait_order`.
MemoryOrder order_of(Bits number) {
    return static_cast<MemoryOrder>(number);
}

Value updated(unsigned how, const Value& old, const Value& operand) {
    const auto lesser = [&](Operator less, bool wants_lesser) {
        const Value keeps = wants_lesser ? apply(less, old, operand) : apply(less, operand, old);
        return select(keeps, old, operand);
    };
    switch (how) {
        case PLAIT_FETCH_ADD: return old + operand;
        case PLAIT_FETCH_SUB: return apply(Operator::subtract, old, operand);
        case PLAIT_FETCH_AND: return old & operand;
        case PLAIT_FETCH_OR: return old | operand;
        case PLAIT_FETCH_XOR: return apply(Operator::bit_xor, old, operand);
        case PLAIT_FETCH_NAND: return ~(old & operand);
        case PLAIT_FETCH_SMIN: return lesser(Operator::signed_less, true);
        case PLAIT_FETCH_SMAX: return lesser(Operator::signed_less, false);
        case PLAIT_FETCH_UMIN: return lesser(Operator::unsigned_less, true);
        case PLAIT_FETCH_UMAX: return lesser(Operator::unsigned_less, false);
        default: return operand;
    }
}

void check_leap(SiteId site, Address start, Address element) {
    const Object* array = machine->objects.near(start);
    const Object* reached = machine->objects.near(element);
    if (reached != array && reached != nullptr && array != nullptr) {
        fail(ViolationKind::invalid_access, site,
             fmt::format("a subscript leads to offset {} of an object of {} bytes",
                         static_cast<std::int64_t>(element - array->record.address),
                         array->record.size),
             array->record.address);
    }
}

/// Calls `visit` with an access for each chunk of a block. `spot` moves past them.
template <class Visit>
void for_each_chunk(Spot& spot, const Value& start, std::uint64_t size, bool writes, Visit visit) {
    // A block that is too short fails as a whole, before any of it has been traced.
    if (size > 0 && start.term == 0) {
        const Object* object = machine->objects.near(start.address());
        if (object == nullptr || !object->covers(start.address(), size)) {
            checked_object(spot.site, start.address(), size, writes);
        }
    }
    for (std::uint64_t offset = 0; offset < size; offset += chunk_bytes, spot = spot.next()) {
        visit(Access{spot, offset == 0 ? start : start + Bits{offset},
                     static_cast<unsigned>(std::min(chunk_bytes, size - offset))});
    }
}

/// From the arguments that the natives for padded objects begin with: address, size and order.
Access padded_access(SiteId site, const plait_value* arguments) {
    return {{site},
            as_address(arguments[0]),
            static_cast<unsigned>(arguments[1].bits),
            order_of(arguments[2].bits)};
}

}  // namespace

extern "C" {

plait_value __plait_load(plait_site site, unsigned size, unsigned order, plait_value address) {
    return load({{site}, as_address(address), size, order_of(order)}).pair();
}

void __plait_store(plait_site site, unsigned size, unsigned order, plait_value address,
                   plait_value value) {
    store({{site}, as_address(address), size, order_of(order)}, Value(8 * size, value));
}

plait_value __plait_update(plait_site site, unsigned size, unsigned order, unsigned how,
                           plait_value address, plait_value operand) {
    const Value fitted(8 * size, operand);
    const auto change = [&fitted, how](const Value& old) {
        return Change{updated(how, old, fitted)};
    };
    return update({{site}, as_address(address), size, order_of(order)}, {change}).pair();
}

plait_value __plait_compare_exchange(plait_site site, unsigned size, unsigned order,
                                     unsigned failure_order, int weak, plait_value address,
                                     plait_value expected, plait_value desired,
                                     plait_value* found) {
    const bool may_fail = weak != 0 && machine->settings.weak_cas_failures;
    Value success = may_fail ? ~choose({site, 1}, 2, true) : truth(true);
    const auto change = [&](const Value& old) {
        const Value matches = equal(old, Value(old.width, expected));
        success = may_fail ? success & matches : matches;
        return Change{Value(old.width, desired), success};
    };
    *found = update({{site}, as_address(address), size, order_of(order)},
                    {.change = std::cref(change), .failure_order = order_of(failure_order)})
                 .pair();
    return success.pair();
}

/// The next three access an atomic object of which only some bits, their fourth argument, need be
/// defined. Each returns the old value.
plait_value __plait_native_padded_load(plait_site site, unsigned, const plait_value* arguments) {
    return load(padded_access(site, arguments), arguments[3].bits).value.pair();
}

plait_value __plait_native_padded_exchange(plait_site site, unsigned,
                                           const plait_value* arguments) {
    const auto change = [arguments](const Value& old) {
        return Change{Value(old.width, arguments[4])};
    };
    return update(padded_access(site, arguments), {.change = change, .required = arguments[3].bits})
        .pair();
}

/// Then come the expected and desired values, the order of a failure, and whether it may succeed.
plait_value __plait_native_padded_compare_exchange(plait_site site, unsigned,
                                                   const plait_value* arguments) {
    const auto change = [arguments](const Value& old) {
        return Change{Value(old.width, arguments[5]),
                      Value(1, arguments[7]) & equal(old, Value(old.width, arguments[4]))};
    };
    return update(padded_access(site, arguments), {.change = change,
                                                   .failure_order = order_of(arguments[6].bits),
                                                   .required = arguments[3].bits})
        .pair();
}

/// False where a weak compare-and-exchange fails for no reason.
plait_value __plait_native_weak_may_succeed(plait_site site, unsigned, const plait_value*) {
    return (machine->settings.weak_cas_failures ? ~choose({site}, 2, true) : truth(true)).pair();
}

void __plait_fence(plait_site site, unsigned order) {
    const EventClass fence{EventKind::fence, order_of(order)};
    await_step(site, step_of(fence));
    Event event(fence, {site});
    if (machine->checks_races()) {
        machine->locksets.fence(current_thread().id, fence.order);
    }
    event.complete();
}

plait_value __plait_load_bits(plait_site site, unsigned size, plait_value address,
                              plait_bits mask) {
    return load({{site}, as_address(address), size}, mask).value.pair();
}

void __plait_store_bits(plait_site site, unsigned size, plait_value address, plait_value value,
                        plait_bits mask) {
    const Value at = as_address(address);
    const Bytes old = load({{site}, at, size}, 0);
    store({{site, 1}, at, size},
          {(old.value & ~mask) | (Value(8 * size, value) & mask), old.undefined & ~mask});
}

/// A subscript can be large enough to leap over the gap between two objects. Whether it is that
/// large is a split, since the address that it lands on may be no news to the graph.
plait_value __plait_native_check_subscript(plait_site site, unsigned,
                                           const plait_value* arguments) {
    const Value array = as_address(arguments[0]);
    const Value offset = as_address(arguments[1]);
    constexpr Bits reach = ObjectTable::shortest_leap;
    const Value is_far =
        apply(Operator::unsigned_at_most, Value(offset.width, 2 * reach), offset + reach);
    const std::uint64_t branches = __plait_branches;
    with_constant(site, is_far, [&](bool far) {
        return !far ? Value() : with_constant(site, array, [&](Address start) {
            return with_constant(site, offset, [&](Address length) {
                check_leap(site, start, start + length);
                return Value();
            });
        });
    });
    __plait_branches = branches;
    return {};
}

void __plait_copy(plait_site site, plait_value target, plait_value source, plait_value size) {
    with_constant(site, as_address(size), [&](std::uint64_t bytes) {
        // All the reads come first, since the blocks may overlap.
        std::vector<Bytes> chunks;
        Spot spot{site};
        for_each_chunk(spot, as_address(source), bytes, false,
                       [&](const Access& access) { chunks.push_back(load(access, 0)); });
        auto chunk = chunks.begin();
        for_each_chunk(spot, as_address(target), bytes, true,
                       [&](const Access& access) { store(access, *chunk++); });
        return Value();
    });
}

void __plait_fill(plait_site site, plait_value target, plait_value byte, plait_value size) {
    constexpr Bits ones = 0x0101010101010101;
    const Value pattern = apply(Operator::multiply, resize(Value(8, byte), 8 * chunk_bytes), ones);
    with_constant(site, as_address(size), [&](std::uint64_t bytes) {
        Spot spot{site};
        for_each_chunk(spot, as_address(target), bytes, true, [&](const Access& access) {
            store(access, resize(pattern, access.width()));
        });
        return Value();
    });
}

}  // extern "C"

}  // namespace plait::runtime
