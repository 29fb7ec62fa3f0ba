// Heap blocks: how they are allocated and freed, and what is checked then.

#include <fmt/format.h>

#include <bit>
#include <string>

#include "runtime/native/ending.hpp"
#include "runtime/native/leaks.hpp"
#include "runtime/native/lifetimes.hpp"
#include "runtime/native/races.hpp"
#include "runtime/native/reuse.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::runtime {

namespace {

/// As `plait_block_flag` in the library's primitives.h.
constexpr Bits zeroed_block = 1;
constexpr Bits not_from_malloc = 2;
constexpr Bits mapping_block = 4;
constexpr Bits shared_block = 8;
constexpr Bits from_new = 16;
constexpr Bits array_form = 32;
constexpr Bits over_aligned = 64;
constexpr Bits maker_flags = not_from_malloc | from_new | array_form | over_aligned;

/// What may come before or after an allocation or a free.
enum HeapAside : std::uint8_t { failure_aside, pool_aside, ledger_aside };

/// What a call that frees a block takes it for.
struct ExpectedBlock {
    Bits maker = 0;
    /// 0 for any.
    std::uint64_t size = 0;
};

/// Why the address is not that of such a block, or nothing if it is.
std::string misfit(Address address, ExpectedBlock expected) {
    const Object* object = machine->objects.near(address);
    if (object == nullptr || object->record.kind != ObjectKind::heap ||
        object->record.address != address) {
        return "freeing a pointer that is not the start of a heap block";
    }
    if (object->maker != expected.maker) {
        const auto name = [](Bits maker, std::string_view in_c, std::string_view in_cxx) {
            return fmt::format("{}{}{}", (maker & over_aligned) != 0 ? "over-aligned " : "",
                               (maker & from_new) != 0 ? in_cxx : in_c,
                               (maker & array_form) != 0 ? "[]" : "");
        };
        return object->maker == not_from_malloc
                   ? "freeing memory that mmap or alloca gave"
                   : fmt::format("{} of a block that {} made",
                                 name(expected.maker, "free", "delete"),
                                 name(object->maker, "malloc", "new"));
    }
    if (expected.size != 0 && expected.size != object->record.size) {
        return fmt::format("delete of {} bytes, but new made {}: is a virtual destructor missing?",
                           expected.size, object->record.size);
    }
    return {};
}

/// If the block is not alive, the thread has failed.
Object& heap_block(SiteId site, Address address, ExpectedBlock expected) {
    Object* object = machine->objects.near(address);
    if (const std::string reason = misfit(address, expected); !reason.empty()) {
        fail(ViolationKind::invalid_access, site, reason, address);
    }
    if (!object->alive() || object->is_pooled) {
        fail_with_event(ViolationKind::double_free, site,
                        object->record.is_mapping ? "the mapping has been unmapped already"
                                                  : "the heap block has been freed already",
                        address);
        object->list(machine->recorder);
    }
    return *object;
}

void end_block(SiteId site, const Value& address, ExpectedBlock expected) {
    if (machine->screened_sites.contains(site)) {
        screen_address({site}, address, misfit(address.address(), expected).empty());
    }
    await_step(site);
    free_object({site}, address, heap_block(site, address.address(), expected));
    if ((expected.maker & not_from_malloc) == 0) {
        note_freed_block(beside_split(site), address);
    }
}

void free_block(SiteId site, const Value& address, ExpectedBlock expected) {
    if (!machine->settings.reuses_addresses || (expected.maker & not_from_malloc) != 0) {
        end_block(site, address, expected);
        return;
    }
    with_constant(site, may_happen(beside_split(site)), [&](bool is_reused) {
        if (!is_reused) {
            end_block(site, address, expected);
            return Value();
        }
        return with_constant(site, address, [&](Address start) {
            put_in_pool(site, start,
                        [&]() -> Object& { return heap_block(site, start, expected); });
            return Value();
        });
    });
}

struct BlockRequest {
    SiteId site;
    std::uint64_t size;
    std::uint64_t alignment;
    Bits flags;

    bool has(Bits flag) const { return (flags & flag) != 0; }
};

Object& new_block(const BlockRequest& request) {
    Object& object = make_owned(ObjectKind::heap, request.site, request.size, request.alignment,
                                request.has(zeroed_block));
    if (request.has(mapping_block)) {
        object.make_mapping(request.has(shared_block));
    }
    Event event(EventKind::allocate, {request.site});
    event.set_subject(Value(address_width, object.record.address));
    note_allocation(object, event.index());
    event.complete();
    current_thread().blocks.push_back(&object);
    return object;
}

Value new_or_reused_block(const BlockRequest& request) {
    const SiteId site = request.site;
    const bool is_users = !request.has(not_from_malloc);
    if (is_users && machine->settings.leaks) {
        // Only steps tell the graph where pointers are.
        begin_tracing(site);
    }
    const auto take = [&] { return take_from_pool(site, request.size, request.alignment); };
    const Value reused = is_users && machine->settings.reuses_addresses
                             ? aside(site, pool_aside, take)
                             : Value(address_width, 0);
    return with_constant(site, reused, [&](Address address) {
        Object& object =
            address == 0 ? new_block(request) : reuse(site, address, request.has(zeroed_block));
        object.maker = static_cast<std::uint8_t>(request.flags & maker_flags);
        if (is_users && machine->settings.leaks) {
            aside(site, ledger_aside, [&] {
                note_allocated_block({site}, object);
                return Value();
            });
        }
        return Value(address_width, object.record.address);
    });
}

/// Only an allocation that would like to fail looks at the count, so the others conflict with none.
Value allocation_fails(SiteId site) {
    return with_constant(site, may_happen(beside_split(site)), [site](bool wants_to) {
        Value fails = truth(false);
        const auto change = [&fails](const Value& count) {
            fails = apply(Operator::unsigned_less, count, machine->settings.allocation_failures);
            return Change{count + Bits{1}, fails};
        };
        if (wants_to) {
            update(unfenced_access({site}, Value(address_width, failures_key)), {change});
        }
        return fails;
    });
}

Value allocate(BlockRequest request) {
    const bool is_mapping = request.has(mapping_block);
    if (request.size > (is_mapping ? limits::mapping_bytes : limits::object_bytes) ||
        request.alignment > limits::object_bytes) {
        return {address_width, 0};
    }
    request.alignment = std::bit_ceil(request.alignment);
    const SiteId site = request.site;
    const bool may_fail =
        machine->settings.allocation_failures != 0 && (is_mapping || !request.has(not_from_malloc));
    const Value fails = may_fail
                            ? aside(site, failure_aside, [site] { return allocation_fails(site); })
                            : truth(false);
    return with_constant(site, fails, [&](bool has_failed) {
        return has_failed ? Value(address_width, 0) : new_or_reused_block(request);
    });
}

}  // namespace

extern "C" {

plait_value __plait_native_allocate(plait_site site, unsigned, const plait_value* arguments) {
    const auto of_size = [&](std::uint64_t size) {
        return with_constant(site, as_address(arguments[1]), [&](std::uint64_t alignment) {
            return allocate({site, size, alignment, arguments[2].bits});
        });
    };
    return with_constant(site, as_address(arguments[0]), of_size).pair();
}

plait_value __plait_native_free(plait_site site, unsigned, const plait_value* arguments) {
    free_block(site, as_address(arguments[0]), {arguments[1].bits & maker_flags});
    return {};
}

/// Only a new address is a goal, so a size with a term could be wrong in no run but another.
plait_value __plait_native_free_sized(plait_site site, unsigned, const plait_value* arguments) {
    const auto size = static_cast<std::uint64_t>(arguments[2].term == 0 ? arguments[2].bits : 0);
    free_block(site, as_address(arguments[0]), {arguments[1].bits & maker_flags, size});
    return {};
}

plait_value __plait_native_block_size(plait_site site, unsigned, const plait_value* arguments) {
    return with_constant(site, as_address(arguments[0]),
                         [site](Address address) {
                             return Value(address_width, heap_block(site, address, {}).record.size);
                         })
        .pair();
}

}  // extern "C"

}  // namespace plait::runtime
