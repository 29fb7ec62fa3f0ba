#include <fmt/format.h>

#include "runtime/native/ending.hpp"
#include "runtime/native/races.hpp"

/// Steps that change whole pages, at a cost that follows what has been written to them.
namespace plait::runtime {

namespace {

/// As PLAIT_REFUSE_IF_UNMAPPED in the library's primitives.h.
constexpr Bits refuse_if_unmapped = 0x100;

/// The event counts as an access to this many bytes at its start. Two changes of the same pages
/// then always share a cell, and so can be found to race.
constexpr unsigned anchor_bytes = 8;

struct PageRequest {
    SiteId site;
    PageChange change;
    bool refuses;
    Address address;
    std::uint64_t size;
};

/// What this finds wrong is wrong under every schedule.
Object& object_with_pages(const PageRequest& request) {
    Object* object = machine->objects.near(request.address);
    const bool is_ordinary = object != nullptr && !object->record.is_mapping;
    const bool is_covered = object != nullptr && object->covers(request.address, request.size);
    if (object == nullptr || (request.refuses && !is_covered) ||
        (is_ordinary && object->record.kind != ObjectKind::heap &&
         (object->record.kind != ObjectKind::global || clears(request.change)))) {
        refuse(request.site,
               "changing these pages is not modelled: take them from one anonymous mmap");
    }
    if (!is_covered) {
        fail(ViolationKind::invalid_access, request.site,
             fmt::format("change of the pages of {} bytes at offset {} of an object of {} bytes",
                         request.size,
                         static_cast<std::int64_t>(request.address - object->record.address),
                         object->record.size),
             request.address);
    }
    return *object;
}

/// Linux lets a program name pages that it has given up, but they may be another mapping's by now.
void require_mapped(const PageRequest& request, const Object& object) {
    if (object.alive() && object.access(request.address, request.size) != PageAccess::unmapped) {
        return;
    }
    if (request.refuses) {
        refuse(request.site,
               "this call is not modelled for pages that are not mapped: "
               "keep them reserved with PROT_NONE");
    }
    const bool unmaps = request.change == PageChange::unmap;
    fail_with_event(unmaps ? ViolationKind::double_free : ViolationKind::use_after_free,
                    request.site,
                    unmaps ? "some of the pages have been unmapped already"
                           : "change of pages that have been unmapped or freed",
                    request.address);
}

void change_pages(const PageRequest& request) {
    const auto& [site, change, refuses, address, size] = request;
    Object& object = object_with_pages(request);
    if (clears(change) && !object.record.is_mapping) {
        __plait_fill(site, {address, 0}, {}, {size, 0});
        return;
    }
    await_step(site, step_of({EventKind::pages}));
    require_mapped(request, object);
    Recorder* recorder = machine->tracing ? &machine->recorder : nullptr;
    if (recorder != nullptr) {
        object.list(*recorder);
        object.record_initial(*recorder, address, anchor_bytes);
    }
    Event event(EventKind::pages, {site});
    event->operation.size = anchor_bytes;
    event->operation.page_change = change;
    event->operation.page_count = static_cast<std::uint32_t>(size / page_bytes);
    event.set_subject(Value(address_width, address));
    Thread& thread = current_thread();
    thread.note_change(object.record.owner == thread.id ? object.born : 0);
    if (recorder == nullptr) {
        machine->memory_digest = mix(machine->memory_digest, address);
    }
    if (clears(change)) {
        check_clearing_for_race(address, size, event.index(), change == PageChange::unmap);
        object.clear_pages(address, size, recorder);
    }
    if (sets_access(change)) {
        object.set_access(address, size, access_after(change));
    }
    event.complete();
}

}  // namespace

extern "C" {

plait_value __plait_native_change_pages(plait_site site, unsigned, const plait_value* arguments) {
    const Value how(32, arguments[2]);
    with_constant(site, as_address(arguments[0]), [&](Address address) {
        return with_constant(site, as_address(arguments[1]), [&](std::uint64_t size) {
            return with_constant(site, how, [&](std::uint64_t flagged) {
                change_pages({site, static_cast<PageChange>(flagged & ~refuse_if_unmapped),
                              (flagged & refuse_if_unmapped) != 0, address, size});
                return Value();
            });
        });
    });
    return {};
}

plait_value __plait_native_mapping_of(plait_site site, unsigned, const plait_value* arguments) {
    const auto start_of = [](Address address) {
        const Object* object = machine->objects.near(address);
        return Value(address_width,
                     object != nullptr && object->record.is_mapping ? object->record.address : 0);
    };
    return with_constant(site, as_address(arguments[0]), start_of).pair();
}

plait_value __plait_native_is_shared(plait_site site, unsigned, const plait_value* arguments) {
    const auto is_shared = [](Address address) {
        const Object* object = machine->objects.near(address);
        return truth(object != nullptr && object->is_shared);
    };
    return with_constant(site, as_address(arguments[0]), is_shared).pair();
}

}  // extern "C"

}  // namespace plait::runtime
