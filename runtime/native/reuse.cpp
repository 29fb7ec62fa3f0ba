#include "runtime/native/reuse.hpp"

#include <algorithm>

#include "runtime/protocol/reserved_keys.hpp"

namespace plait::runtime {

namespace {

/// A slot holds an address, or 0, and this bit once it has been used. Slots fill from the first, so
/// one without the bit has nothing after it.
constexpr Bits used_slot = Bits{1} << address_width;

/// The slots order nothing: that would hide races between threads that use different blocks.
Access slot_access(Spot spot, std::uint64_t size, std::uint32_t slot) {
    return unfenced_access(spot, Value(address_width, pool_key(size, slot)));
}

Value is_vacant(const Value& slot) {
    return equal(resize(slot, address_width), Bits{0});
}

void put_from_slot(SiteId site, const ObjectRecord& block, std::uint32_t slot) {
    Value fits;
    const auto change = [&](const Value& old) {
        fits = is_vacant(old);
        return Change{Value(max_width, used_slot | block.address), fits};
    };
    update(slot_access(beside_split(site).next(), block.size, slot), {change});
    with_constant(site, fits, [&](bool is_put) {
        if (!is_put) {
            put_from_slot(site, block, slot + 1);
        }
        return Value();
    });
}

Value take_from_slot(SiteId site, std::uint64_t size, std::uint64_t alignment, std::uint32_t slot) {
    const Value wants = may_happen(beside_split(site));
    Value takes;
    const auto change = [&](const Value& old) {
        takes = wants & ~is_vacant(old) & equal(old & Bits{alignment - 1}, Bits{0});
        return Change{Value(max_width, used_slot), takes};
    };
    const Value old = update(slot_access(beside_split(site).next(), size, slot), {change});
    return with_constant(site, takes | equal(old, Bits{0}), [&](bool is_done) {
        return is_done ? resize(old, address_width)
                       : take_from_slot(site, size, alignment, slot + 1);
    });
}

/// As in C, freeing a block happens before the allocation that gets it next.
Access handover(Spot spot, Address address, MemoryOrder order) {
    return hidden_access(spot, Value(address_width, block_keys + address), order);
}

}  // namespace

void put_in_pool(SiteId site, Address address, const std::function<Object&()>& checked) {
    checked();
    // It is a fence, or a buffered store could overwrite what the next owner writes.
    store(handover(beside_split(site), address, MemoryOrder::release), Value(max_width, 0));
    // Another thread may have freed it meanwhile.
    Object& object = checked();
    if (!current_thread().has_failed) {
        object.is_pooled = true;
        object.record.ended = current_thread().call_stack(site);
        object.list(machine->recorder);
        put_from_slot(site, object.record, 0);
    }
}

Value take_from_pool(SiteId site, std::uint64_t size, std::uint64_t alignment) {
    return take_from_slot(site, size, alignment, 0);
}

Object& reuse(SiteId site, Address address, bool zeroed) {
    Spot spot{site};
    Access acquisition = handover(spot, address, MemoryOrder::acquire);
    acquisition.unfenced = true;
    load(acquisition);
    spot = spot.next();
    const auto revive = [](const Value& old) {
        return Change{(old & ~retired_bit) + one_reuse, truth(true)};
    };
    update(unfenced_access(spot, Value(address_width, hazard_keys + address)), {revive});
    Object& object = *machine->objects.near(address);
    object.is_pooled = false;
    object.record.ended = {};
    object.list(machine->recorder);
    const bool is_defined = zeroed || !machine->settings.uninitialized_reads;
    for (std::uint64_t offset = 0; offset < object.record.size; offset += pointer_bytes) {
        const auto size = static_cast<unsigned>(
            std::min<std::uint64_t>(pointer_bytes, object.record.size - offset));
        spot = spot.next();
        store({spot, Value(address_width, address + offset), size},
              {Value(8 * size, 0), Value(8 * size, is_defined ? 0 : ~Bits{0})});
    }
    return object;
}

}  // namespace plait::runtime
