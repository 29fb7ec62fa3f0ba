#pragma once

#include <functional>

#include "runtime/native/events.hpp"
#include "runtime/native/value.hpp"

/// Steps that read and write the program's memory or the library's hidden cells.
namespace plait::runtime {

struct Access {
    Spot spot;
    Value address;
    unsigned size = 0;
    MemoryOrder order = MemoryOrder::plain;
    bool hidden = false;
    /// A hidden cell stands for code that is no fence on x86.
    bool unfenced = false;
    /// It stands for an attempt that gives up on what a relaxed load finds.
    bool is_attempt = false;
    CallPart call_part = CallPart::none;

    EventClass as(EventKind kind) const { return {kind, order, hidden, unfenced, is_attempt}; }
    unsigned width() const { return 8 * size; }
};

inline Access hidden_access(Spot spot, const Value& key, MemoryOrder order) {
    return {spot, key, sizeof(Bits), order, true};
}

/// Of a cell that only keeps the runtime's books, and so must be no fence.
inline Access unfenced_access(Spot spot, const Value& key,
                              MemoryOrder order = MemoryOrder::relaxed) {
    return {spot, key, sizeof(Bits), order, true, true};
}

/// Bits, and a mask of those among them that are undefined.
struct Bytes {
    Value value;
    Value undefined;
};

/// The bits of `required` must be defined.
Bytes load(const Access& access, Bits required);
void store(const Access& access, const Bytes& bytes);

inline Value load(const Access& access) {
    return load(access, low_bits(access.width())).value;
}

inline void store(const Access& access, const Value& value) {
    store(access, {value, Value(value.width, 0)});
}

/// What an update does, given the old value.
struct Change {
    Value value;
    Value condition = truth(true);
    Value enabled = truth(true);
};

struct Update {
    std::function<Change(const Value& old)> change;
    /// The same test as `Change::enabled`, without terms. Empty if the update never blocks.
    std::function<bool(Bits old)> can_go = {};
    /// The order that applies if the condition fails.
    MemoryOrder failure_order = MemoryOrder::relaxed;
    EventKind kind = EventKind::update;
    std::uint32_t barrier_count = 0;
    /// For a hidden cell: the object around its key, which must be alive while the update waits
    /// and when it writes.
    Object* host = nullptr;
    /// The bits of the old value that must be defined.
    Bits required = ~Bits{0};
};

/// Reads and writes in one step, and returns the old value.
Value update(const Access& access, const Update& how);

/// The live object that holds all these bytes. Anything else is a violation.
Object& checked_object(SiteId site, Address address, std::uint64_t size, bool writes);
/// Whether what a thread observed is still there.
bool still_holds(const Thread& thread, const Observation& observation);

}  // namespace plait::runtime
