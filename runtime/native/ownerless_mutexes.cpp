#include "runtime/native/ownerless_mutexes.hpp"

#include "runtime/native/memory.hpp"

namespace plait::runtime::ownerless {

namespace {

Access holder_cell(SiteId site, const Value& key, MemoryOrder order, bool unfenced) {
    Access access = hidden_access({site}, key, order);
    access.unfenced = unfenced;
    return access;
}

Bits own_mark() {
    return Bits{current_thread().id} + 1;
}

}  // namespace

void lock(SiteId site, const Value& key) {
    const auto take = [](const Value& old) {
        return Change{Value(max_width, own_mark()), truth(true), equal(old, Bits{0})};
    };
    update(holder_cell(site, key, MemoryOrder::acquire, false),
           {.change = take,
            .can_go = [](Bits old) { return old == 0; },
            .failure_order = MemoryOrder::acquire});
}

Value try_lock(SiteId site, const Value& key) {
    const auto take = [](const Value& old) {
        return Change{Value(max_width, own_mark()), equal(old, Bits{0})};
    };
    Access access = holder_cell(site, key, MemoryOrder::acquire, false);
    access.is_attempt = true;
    return equal(update(access, {take}), Bits{0});
}

/// An update, so that an unlock of a free mutex takes nothing from what earlier ones released.
void unlock(SiteId site, const Value& key) {
    const auto clear = [](const Value&) { return Change{Value(max_width, 0)}; };
    update(holder_cell(site, key, MemoryOrder::release, false), {clear});
}

Value is_locked(SiteId site, const Value& key) {
    return ~equal(load(holder_cell(site, key, MemoryOrder::relaxed, true)), Bits{0});
}

Value holds(SiteId site, const Value& key) {
    return equal(load(holder_cell(site, key, MemoryOrder::relaxed, true)), own_mark());
}

}  // namespace plait::runtime::ownerless
