#include "runtime/native/memory.hpp"

/// The hidden cells from which the library builds semaphores, condition variables and barriers.
namespace plait::runtime {

namespace {

/// As `plait_guard` in the library's primitives.h.
enum class Guard : std::uint8_t { wait_clear, wait_set, if_clear, if_set };

/// As PLAIT_UNFENCED, PLAIT_HOSTED, PLAIT_ATTEMPT and PLAIT_PINS there.
constexpr Bits unfenced = 0x100;
constexpr Bits hosted = 0x200;
constexpr Bits attempts = 0x400;
constexpr Bits pins = 0x800;

MemoryOrder cell_order_of(plait_value order) {
    switch (order.bits & (unfenced - 1)) {
        case __ATOMIC_RELAXED: return MemoryOrder::relaxed;
        case __ATOMIC_CONSUME:
        case __ATOMIC_ACQUIRE: return MemoryOrder::acquire;
        case __ATOMIC_RELEASE: return MemoryOrder::release;
        case __ATOMIC_ACQ_REL: return MemoryOrder::acq_rel;
        default: return MemoryOrder::seq_cst;
    }
}

Access cell(Spot spot, plait_value key, plait_value order) {
    Access access = hidden_access(spot, as_address(key), cell_order_of(order));
    access.unfenced = (order.bits & unfenced) != 0;
    access.is_attempt = (order.bits & attempts) != 0;
    current_thread().is_pinned ^= (order.bits & pins) != 0;
    return access;
}

/// A barrier's cell holds the number of full rounds, then how many threads wait, then one bit that
/// says whether one of them has become the serial thread.
Value wait_at_barrier(SiteId site, Address key, std::uint32_t count) {
    const Value at(address_width, key);
    const Value volunteers = choose({site, 2}, 2);
    Value serial;
    const auto arrive = [&](const Value& old) {
        const Value last = equal(old & (barrier_round - 2), 2 * Bits{count - 1});
        serial = ~resize(old, 1) & (volunteers | last);
        return Change{select(last, (old & ~(barrier_round - 1)) + barrier_round,
                             (old + Bits{2}) | resize(serial, max_width))};
    };
    const Value round = update(hidden_access({site, 0}, at, MemoryOrder::relaxed),
                               {.change = std::cref(arrive),
                                .kind = EventKind::barrier_arrive,
                                .barrier_count = count}) &
                        ~(barrier_round - 1);
    // Happens-before goes by round: a slow thread must not learn of arrivals at the next one.
    const Address round_key = mix_bits(key, round.bits) | Address{1} << 62;
    if (machine->checks_races()) {
        machine->locksets.release(current_thread().id, round_key);
    }
    const auto leave = [&](const Value& now) {
        return Change{now, truth(false), ~equal(now & ~(barrier_round - 1), round)};
    };
    update(hidden_access({site, 1}, at, MemoryOrder::relaxed),
           {.change = std::cref(leave),
            .can_go = [&round](Bits now) { return (now & ~(barrier_round - 1)) != round.bits; },
            .kind = EventKind::barrier_leave,
            .barrier_count = count});
    if (machine->checks_races()) {
        machine->locksets.acquire(current_thread().id, round_key);
    }
    return serial;
}

}  // namespace

extern "C" {

plait_value __plait_native_cell_load(plait_site site, unsigned, const plait_value* arguments) {
    return load(cell({site}, arguments[0], arguments[1])).pair();
}

plait_value __plait_native_cell_store(plait_site site, unsigned, const plait_value* arguments) {
    store(cell({site}, arguments[0], arguments[2]), Value(max_width, arguments[1]));
    return {};
}

plait_value __plait_native_cell_add(plait_site site, unsigned, const plait_value* arguments) {
    const auto guard = static_cast<Guard>(arguments[1].bits);
    const bool wants_clear = guard == Guard::wait_clear || guard == Guard::if_clear;
    const bool waits = guard == Guard::wait_clear || guard == Guard::wait_set;
    const Value mask(max_width, arguments[2]);
    const Value delta(max_width, arguments[3]);
    const Access access = cell({site}, arguments[0], arguments[4]);
    const auto change = [&](const Value& old) {
        const Value clear = equal(old & mask, Bits{0});
        const Value passes = wants_clear ? clear : ~clear;
        if (!waits) {
            return Change{old + delta, passes};
        }
        return Change{old + delta, truth(!delta.is_constant(0)), passes};
    };
    Update how{.change = std::cref(change),
               .failure_order = waits ? access.order : MemoryOrder::relaxed};
    if (waits) {
        how.can_go = [&mask, wants_clear](Bits old) {
            return ((old & mask.bits) == 0) == wants_clear;
        };
    }
    if ((arguments[4].bits & hosted) != 0 && machine->tracing) {
        how.host = machine->objects.near(access.address.address());
        how.host->list(machine->recorder);
    }
    return update(access, how).pair();
}

plait_value __plait_native_cell_clear_one(plait_site site, unsigned, const plait_value* arguments) {
    // Before there is a second thread, nobody can be asleep.
    const Value preferred = machine->tracing ? choose({site, 1}, among_threads) : Value();
    const auto change = [&preferred](const Value& old) {
        const Value bit =
            apply(Operator::shift_left, Value(max_width, 1), resize(preferred, max_width));
        const Value without_lowest = old & (old + ~Bits{0});
        return Change{select(equal(old & bit, Bits{0}), without_lowest, old & ~bit)};
    };
    return update(cell({site}, arguments[0], arguments[1]), {change}).pair();
}

plait_value __plait_native_cell_clear_all(plait_site site, unsigned, const plait_value* arguments) {
    const auto change = [](const Value&) { return Change{Value(max_width, 0)}; };
    update(cell({site}, arguments[0], arguments[1]), {change});
    return {};
}

plait_value __plait_native_cell_set_lowest(plait_site site, unsigned,
                                           const plait_value* arguments) {
    const auto change = [](const Value& old) { return Change{old | (old + Bits{1})}; };
    return update(cell({site}, arguments[0], arguments[1]), {change}).pair();
}

plait_value __plait_native_barrier_wait(plait_site site, unsigned, const plait_value* arguments) {
    return with_constant(
               site, as_address(arguments[0]),
               [&](Address key) {
                   return with_constant(site, as_address(arguments[1]), [&](std::uint64_t count) {
                       return wait_at_barrier(site, key, static_cast<std::uint32_t>(count));
                   });
               })
        .pair();
}

}  // extern "C"

}  // namespace plait::runtime
