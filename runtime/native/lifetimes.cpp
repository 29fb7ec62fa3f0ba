#include "runtime/native/lifetimes.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/native/debugging.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/races.hpp"
#include "runtime/native/store_buffer.hpp"

namespace plait::runtime {

namespace {

Object& make_object(ObjectKind kind, SiteId site, PointKey key, std::uint64_t size,
                    std::uint64_t alignment, bool zeroed) {
    Object& object = machine->objects.make(key, size, alignment);
    object.record.kind = kind;
    object.record.made = {site};
    if (!object.begin(zeroed || !machine->settings.uninitialized_reads)) {
        machine->recorder.end_run(Ending::overflow, "the program ran out of memory");
    }
    return object;
}

void initialise(Object& object, const plait_global& global) {
    std::copy_n(global.image, global.image_size, object.bytes());
    if (debugging) {
        object.show(object.record.address, global.image_size);
    }
    for (const plait_relocation& relocation :
         std::span(global.relocations, global.relocation_count)) {
        const Address at = object.record.address + relocation.offset;
        const Bits target = __plait_program.global_addresses[relocation.target];
        object.write(at, sizeof(Address), {object.read(at, sizeof(Address)).value + target});
    }
}

void end_object(Object& object, TraceEvent event) {
    check_free_for_race(object, event);
    if (machine->buffers_stores()) {
        orphan_stores(object);
    }
    object.end(machine->keeps_going());
}

auto find_local(const Value& address) {
    auto& locals = current_thread().locals;
    const auto is_there = [&](const Local& local) { return local.address.bits == address.bits; };
    return std::find_if(locals.rbegin(), locals.rend(), is_there).base() - 1;
}

}  // namespace

Object& make_owned(ObjectKind kind, SiteId site, std::uint64_t size, std::uint64_t alignment,
                   bool zeroed) {
    Thread& thread = current_thread();
    Object& object =
        make_object(kind, site, machine->tracing ? key_of({site}) : 0, size, alignment, zeroed);
    object.record.owner = thread.id;
    object.record.made = thread.call_stack(site);
    object.born = ++thread.clock;
    object.record.birth = machine->tracing ? thread.frames.back().context : 0;
    return object;
}

void free_object(Spot spot, const Value& address, Object& object) {
    Thread& thread = current_thread();
    Event event(EventKind::free, spot);
    event->operation.local = object.record.kind != ObjectKind::heap;
    event.set_subject(address);
    if (object.alive()) {
        object.record.ended = thread.call_stack(spot.site);
        thread.note_change(object.record.owner == thread.id ? object.born : 0);
        if (machine->tracing) {
            object.list(machine->recorder);
        }
        end_object(object, event.index());
    }
    event.complete();
}

void create_globals() {
    const std::span globals(__plait_program.globals, __plait_program.global_count);
    for (std::size_t index = 0; index < globals.size(); ++index) {
        const plait_global& global = globals[index];
        if (global.size > limits::object_bytes) {
            refuse(global.site, "this variable is larger than 4 GiB");
        }
        if ((global.flags & PLAIT_THREAD_LOCAL) == 0) {
            const bool read_only = (global.flags & PLAIT_READ_ONLY) != 0;
            __plait_program.global_addresses[index] =
                make_object(read_only ? ObjectKind::constant : ObjectKind::global, global.site, 0,
                            global.size, global.alignment, true)
                    .record.address;
        }
    }
    for (std::size_t index = 0; index < globals.size(); ++index) {
        if ((globals[index].flags & PLAIT_THREAD_LOCAL) == 0) {
            initialise(*machine->objects.near(__plait_program.global_addresses[index]),
                       globals[index]);
        }
    }
}

void end_objects_of(Thread& thread) {
    for (const Local& local : thread.locals) {
        end_object(*local.object, no_event);
    }
    for (Object* object : thread.thread_storage) {
        if (object != nullptr) {
            end_object(*object, no_event);
        }
    }
}

std::string_view constant_text(plait_value address) {
    Object& object =
        checked_object(current_thread().site, static_cast<Address>(address.bits), 1, false);
    return reinterpret_cast<const char*>(object.bytes()) +
           (static_cast<Address>(address.bits) - object.record.address);
}

extern "C" {

plait_value __plait_local_begin(plait_site site, plait_value size, plait_u64 alignment) {
    const Value address = with_constant(site, as_address(size), [&](std::uint64_t bytes) {
        if (bytes > limits::object_bytes) {
            fail(ViolationKind::crash, site, "stack overflow: the array is larger than 4 GiB");
        }
        return Value(address_width,
                     make_owned(ObjectKind::local, site, bytes, alignment, false).record.address);
    });
    current_thread().locals.push_back({machine->objects.near(address.address()), address});
    return address.pair();
}

void __plait_local_end(plait_site site, plait_value address) {
    await_step(site);
    const Value at = as_address(address);
    Object& object = *machine->objects.near(at.address());
    if (object.record.kind == ObjectKind::local) {
        current_thread().locals.erase(find_local(at));
    }
    free_object({site}, at, object);
}

/// The front end calls this where a local has outlasted the loop in which it began.
plait_value __plait_native_restate_local(plait_site, unsigned, const plait_value* arguments) {
    const Value address = as_address(arguments[0]);
    find_local(address)->address = address;
    return {};
}

plait_value __plait_native_end_locals(plait_site site, unsigned, const plait_value*) {
    auto& locals = current_thread().locals;
    for (Spot spot{site}; !locals.empty(); spot = spot.next()) {
        await_step(site);
        free_object(spot, locals.back().address, *locals.back().object);
        locals.pop_back();
    }
    return {};
}

plait_u64 __plait_thread_local(unsigned global) {
    Thread& thread = current_thread();
    thread.thread_storage.resize(std::max<std::size_t>(thread.thread_storage.size(), global + 1));
    Object*& object = thread.thread_storage[global];
    if (object == nullptr) {
        // Named by thread and variable, since any execution point may be the first to use it.
        const plait_global& variable = __plait_program.globals[global];
        const PointKey key = machine->tracing ? mix(mix(0, thread.id), global) : 0;
        object = &make_object(ObjectKind::thread_storage, variable.site, key, variable.size,
                              variable.alignment, true);
        object->record.owner = thread.id;
        initialise(*object, variable);
    }
    return object->record.address;
}

}  // extern "C"

}  // namespace plait::runtime
