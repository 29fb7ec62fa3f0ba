#include "runtime/native/leaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "runtime/native/ending.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::runtime {

namespace {

Access ledger_entry(Spot spot, const Value& address) {
    return unfenced_access(spot, address + Bits{block_keys});
}

void count_threads(Spot spot, Bits change, MemoryOrder order) {
    if (machine->settings.leaks) {
        update(hidden_access(spot, Value(address_width, other_threads_key), order),
               {[change](const Value& count) { return Change{count + change}; }});
    }
}

/// What the program has to free, as opposed to a mapping or a block of the library's own.
bool is_in_ledger(const Object& object) {
    return machine->hidden_cells.contains(block_keys + object.record.address);
}

bool is_outstanding(const Object& object) {
    return is_in_ledger(object) &&
           machine->hidden_cells[block_keys + object.record.address].value != 0;
}

bool is_root(const Object& object, const Thread& auditor, bool spares_own_blocks) {
    const bool is_own = object.record.owner == auditor.id;
    switch (object.record.kind) {
        case ObjectKind::local:
        case ObjectKind::thread_storage: return is_own;
        case ObjectKind::heap:
            return !is_in_ledger(object) || (spares_own_blocks && is_own && is_outstanding(object));
        case ObjectKind::global:
        case ObjectKind::constant: break;
    }
    return true;
}

using Pointers = std::multimap<const Object*, const Object*>;

/// From live objects to outstanding blocks.
Pointers find_pointers() {
    Pointers pointers;
    for (const Address word : machine->touched_words) {
        const Object* holder = machine->objects.near(word);
        if (!holder->alive()) {
            continue;
        }
        const auto address = static_cast<Address>(holder->read(word, pointer_bytes).value &
                                                  low_bits(untagged_width));
        const Object* target = machine->objects.near(address);
        if (target != nullptr && target->covers(address, 0) && is_outstanding(*target)) {
            pointers.emplace(holder, target);
        }
    }
    return pointers;
}

/// In the order of their making.
std::vector<const Object*> find_lost_blocks(const Pointers& pointers, bool spares_own_blocks) {
    std::set<const Object*> reached;
    std::vector<const Object*> pending;
    for (const Object& object : machine->objects.all()) {
        if (is_root(object, current_thread(), spares_own_blocks)) {
            pending.push_back(&object);
        }
    }
    while (!pending.empty()) {
        const Object* holder = pending.back();
        pending.pop_back();
        if (reached.insert(holder).second) {
            for (auto [each, end] = pointers.equal_range(holder); each != end; ++each) {
                pending.push_back(each->second);
            }
        }
    }
    std::vector<const Object*> lost;
    for (const Object& object : machine->objects.all()) {
        if (is_outstanding(object) && !reached.contains(&object)) {
            lost.push_back(&object);
        }
    }
    return lost;
}

/// The head of a lost list says more than its other nodes.
const Object& block_to_blame(const std::vector<const Object*>& lost, const Pointers& pointers) {
    std::set<const Object*> inner;
    for (const auto& [holder, target] : pointers) {
        if (is_outstanding(*holder)) {
            inner.insert(target);
        }
    }
    const auto head =
        std::ranges::find_if(lost, [&](const Object* block) { return !inner.contains(block); });
    return head != lost.end() ? **head : *lost.front();
}

void audit(SiteId site, bool spares_own_blocks) {
    Event event(EventKind::audit, {site});
    event->operation.spares_own_blocks = spares_own_blocks;
    const Pointers pointers = find_pointers();
    if (const auto lost = find_lost_blocks(pointers, spares_own_blocks); !lost.empty()) {
        const Object& block = block_to_blame(lost, pointers);
        const std::string others =
            lost.size() > 1 ? fmt::format("; {} blocks are lost in all", lost.size()) : "";
        fail_with_event(ViolationKind::leak, offered(block.allocation),
                        "nothing points to a heap block when the program ends" + others);
    }
    event.complete();
}

}  // namespace

void note_allocated_block(Spot spot, Object& block) {
    Thread& thread = current_thread();
    const Address address = block.record.address;
    block.allocation = {Role::culprit, thread.id, thread.traced_frame(machine->recorder).context,
                        spot.site,     no_event,  address};
    block.list(machine->recorder);
    store(ledger_entry(spot, Value(address_width, address)), Value(max_width, 1));
}

void note_freed_block(Spot spot, const Value& address) {
    if (machine->settings.leaks) {
        store(ledger_entry(spot, address), Value(max_width, 0));
    }
}

void note_new_thread(Spot spot) {
    count_threads(spot, 1, MemoryOrder::relaxed);
}

void note_ending_thread(Spot spot) {
    count_threads(spot, ~Bits{0}, MemoryOrder::release);
}

void look_for_leaks(SiteId site) {
    if (!machine->settings.leaks) {
        return;
    }
    // After `main` has returned, the call of `exit` is the only one.
    const bool is_within_calls =
        std::ranges::count(current_thread().frames, ContextKind::call, &Frame::kind) > 1;
    aside(site, 0, [&] {
        const Value others = load(hidden_access(
            beside_split(site), Value(address_width, other_threads_key), MemoryOrder::acquire));
        return with_constant(site, equal(others, Bits{0}), [&](bool is_alone) {
            if (is_alone) {
                audit(site, is_within_calls);
            }
            return Value();
        });
    });
}

}  // namespace plait::runtime
