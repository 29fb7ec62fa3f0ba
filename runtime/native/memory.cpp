#include "runtime/native/memory.hpp"

#include <fmt/format.h>

#include "runtime/native/ending.hpp"
#include "runtime/native/races.hpp"
#include "runtime/native/store_buffer.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::runtime {

namespace {

std::string describe_late_use(const Object& object, bool writes) {
    const char* block = object.record.is_mapping ? "a mapping that has been unmapped"
                                                 : "a heap block that has been freed";
    return fmt::format(
        "{} of {}", writes ? "write" : "read",
        object.record.kind == ObjectKind::heap ? block : "a variable whose lifetime has ended");
}

/// For an access that its pages do not allow.
void fail_on_pages(SiteId site, const Object& object, Address address, std::uint64_t size,
                   bool writes) {
    const PageAccess access = object.access(address, size);
    const bool is_unmapped = access == PageAccess::unmapped;
    const char* state =
        access == PageAccess::reserved ? "is protected by PROT_NONE" : "is read-only";
    fail_with_event(is_unmapped ? ViolationKind::use_after_free : ViolationKind::invalid_access,
                    site,
                    fmt::format("{} of a page that {}", writes ? "write" : "read",
                                is_unmapped ? "has been unmapped" : state),
                    address);
}

/// Whether the address suits the access, whatever the object's lifetime.
bool fits(const Object* object, Address address, std::uint64_t size, bool writes) {
    return object != nullptr && object->covers(address, size) &&
           !(writes && object->record.kind == ObjectKind::constant);
}

void screen(const Access& access, bool writes) {
    if (!access.hidden && machine->screened_sites.contains(access.spot.site)) {
        const Address address = access.address.address();
        const Object* object = machine->objects.near(address);
        screen_address(access.spot, access.address,
                       fits(object, address, access.size, writes) && object->has_bytes());
    }
}

[[noreturn]] void fail_access(SiteId site, const Object* object, Address address,
                              std::uint64_t size, bool writes) {
    constexpr Address null_page = 4096;
    const char* verb = writes ? "write" : "read";
    if (object == nullptr) {
        fail(ViolationKind::invalid_access, site,
             address < null_page ? fmt::format("{} through a null pointer", verb)
                                 : fmt::format("{} at {:#x}, where no object is", verb, address));
    }
    const ObjectRecord& record = object->record;
    if (!object->covers(address, size)) {
        fail(ViolationKind::invalid_access, site,
             fmt::format("{} of {} bytes at offset {} of an object of {} bytes", verb, size,
                         static_cast<std::int64_t>(address - record.address), record.size),
             address);
    }
    if (!object->alive()) {
        fail(ViolationKind::use_after_free, site, describe_late_use(*object, writes), address);
    }
    fail(ViolationKind::invalid_access, site, "write to read-only memory", address);
}

Object& accessed_object(SiteId site, Address address, std::uint64_t size, bool writes) {
    Object* object = machine->objects.near(address);
    if (!fits(object, address, size, writes) || !object->has_bytes()) {
        fail_access(site, object, address, size, writes);
    }
    if (!object->alive() || object->is_pooled) {
        fail_with_event(ViolationKind::use_after_free, site, describe_late_use(*object, writes),
                        address);
    } else if (!object->allows(address, size, writes)) {
        fail_on_pages(site, *object, address, size, writes);
    }
    return *object;
}

/// Under SC, an access to the program's memory waits for another thread's atomic section to end. A
/// model leads a thread on regardless where it knows that this makes no difference.
NextStep step_of_access(const Access& access, EventKind kind) {
    NextStep step = step_of(access.as(kind));
    const Thread& thread = current_thread();
    step.yields_to_sections = !access.hidden && machine->in_section != &thread &&
                              is_interleaving(machine->settings.model);
    const Waypoint* waypoint = machine->scheduler.guide().next_of({thread.id, false});
    if (step.yields_to_sections && waypoint != nullptr && waypoint->is_unknown &&
        waypoint->point == key_of(access.spot)) {
        step.can_go = [] { return machine->in_section == nullptr; };
    }
    return step;
}

/// The bytes that one step accesses.
class Location {
public:
    Location(const Access& access, EventKind kind)
        : access_(access), address_(access.address.address()) {
        if (access.hidden) {
            cell_ = &machine->hidden_cells[address_];
        } else {
            object_ =
                &accessed_object(access.spot.site, address_, access.size, kind != EventKind::load);
        }
        content_ =
            object_ != nullptr ? object_->read(address_, access.size) : Content{cell_->value};
        if (machine->tracing) {
            record_first_touch();
            forwarded_ = object_ != nullptr &&
                         forward_stores(current_thread(), address_, access.size, content_);
        }
        lag_ = take_lag(access.as(kind), access.spot, name());
        if (lag_ != 0) {
            content_ = machine->old_stores.version(name(), lag_).content;
        }
    }

    /// As the current thread sees it.
    const Content& content() const { return content_; }
    bool forwarded() const { return forwarded_; }

    /// Follows happens-before through the access, which has `order`. `written` is what it stores.
    void synchronise(Event& event, MemoryOrder order, Effect effect,
                     const Content& written = {}) const {
        Access performed = access_;
        performed.order = order;
        OldStores& old_stores = machine->old_stores;
        if (!old_stores.is_keeping() || (lag_ == 0 && !effect.writes)) {
            check_for_race(performed, event.index(), effect);
            return;
        }
        OldStores::Version kept{content_, exchange_sequences(access_)};
        if (lag_ == 0) {
            check_for_race(performed, event.index(), effect);
        } else {
            exchange_sequences(access_, &old_stores.version(name(), lag_).synchronisation);
            check_for_race(performed, event.index(), effect);
            kept = {written, exchange_sequences(access_, &kept.synchronisation)};
        }
        if (effect.writes) {
            old_stores.add(name(), lag_, event.index(), kept);
        }
    }

    void describe(Event& event) {
        event->operation.size = static_cast<std::uint8_t>(access_.size);
        event->operation.call_part = access_.call_part;
        event.set_subject(access_.address);
        if (!machine->tracing) {
            return;
        }
        machine->old_stores.describe(name(), lag_, *event);
        Thread& thread = current_thread();
        const bool stores = event->operation.kind == EventKind::store;
        if (access_.hidden || access_.address.term != 0 || (stores && is_atomic(access_.order))) {
            thread.last_detour = thread.clock;
        } else if (stores && machine->settings.races) {
            const Frame* iteration = thread.drafting_iteration(address_, access_.size);
            event->operation.draft = iteration != nullptr;
            // Beyond a race, two loops could overwrite each other's drafts without end.
            drafted_in_ = machine->recorder.area().passed.size == 0 ? iteration : nullptr;
        }
        thread.observations.push_back(
            {name().first, static_cast<std::uint8_t>(access_.size), address_, content_.value});
    }

    void require_defined(Event& event, Bits required) const {
        if ((content_.undefined & required) != 0 && !event->blocked) {
            fail_with_event(ViolationKind::uninitialized_read, access_.spot.site,
                            "read of memory that has not been initialised", address_);
        }
        event.set(event->operation.required, Value(access_.width(), required));
    }

    void write(Event& event, const Content& content, bool buffered) {
        Thread& thread = current_thread();
        event->wrote = true;
        event->written = content.value;
        event->written_undefined = content.undefined;
        if (drafted_in_ != nullptr) {
            // The next attempt would make a difference once another thread overwrites the draft.
            thread.observations.back().value = content.value;
        }
        if (content != content_) {
            const bool own = object_ != nullptr && object_->record.owner == thread.id;
            thread.note_change(own ? object_->born : 0, drafted_in_);
            if (!machine->tracing) {
                machine->memory_digest +=
                    mix_bits(address_, content.value) - mix_bits(address_, content_.value);
            }
        }
        if (lag_ != 0) {
            return;
        }
        if (buffered) {
            thread.buffer.push_back({false, object_, address_, access_.size, content, event.index(),
                                     event.point_of_commit(), prepare_buffered_write(access_)});
        } else if (object_ != nullptr) {
            object_->write(address_, access_.size, content);
        } else {
            cell_->value = content.value;
        }
    }

private:
    OldStores::Name name() const {
        return {access_.hidden ? Space::hidden : Space::memory, address_};
    }

    /// The search for leaks reads these, whichever of their bytes the program uses.
    void record_whole_words() {
        for (Address word = address_ - address_ % pointer_bytes;
             word < address_ + access_.size && object_->covers(word, pointer_bytes);
             word += pointer_bytes) {
            object_->record_initial(machine->recorder, word, pointer_bytes);
            machine->touched_words.insert(word);
        }
    }

    void record_first_touch() {
        constexpr std::uint16_t whole_cell = 0xffff;
        Recorder& recorder = machine->recorder;
        if (object_ != nullptr) {
            if (!object_->listed()) {
                object_->list(recorder);
            }
            object_->record_initial(recorder, address_, access_.size);
            if (machine->settings.leaks) {
                record_whole_words();
            }
        } else if (!std::exchange(cell_->touched, true)) {
            recorder.append(recorder.area().initials,
                            {address_, whole_cell, true, content_.value, 0});
        }
    }

    const Access& access_;
    Address address_;
    Object* object_ = nullptr;
    Machine::HiddenCell* cell_ = nullptr;
    Content content_;
    bool forwarded_ = false;
    std::uint32_t lag_ = 0;
    const Frame* drafted_in_ = nullptr;
};

bool is_constant(const Access& access) {
    const Object* object = machine->objects.near(access.address.address());
    return !access.hidden && access.address.term == 0 && object != nullptr &&
           object->record.kind == ObjectKind::constant;
}

bool has_lost_host(const Access& access, const Update& how) {
    return how.host != nullptr &&
           !(how.host->alive() && how.host->allows(access.address.address(), 1, false));
}

}  // namespace

Object& checked_object(SiteId site, Address address, std::uint64_t size, bool writes) {
    Object* object = machine->objects.near(address);
    if (!fits(object, address, size, writes) || !object->alive()) {
        fail_access(site, object, address, size, writes);
    }
    if (!object->allows(address, size, writes)) {
        fail_on_pages(site, *object, address, size, writes);
    }
    return *object;
}

Bytes load(const Access& access, Bits required) {
    const unsigned width = access.width();
    if (!access.hidden && (!machine->tracing || is_constant(access))) {
        const Address address = access.address.address();
        const Content content = checked_object(access.spot.site, address, access.size, false)
                                    .read(address, access.size);
        if ((content.undefined & required) == 0) {
            return {{width, content.value}, {width, content.undefined}};
        }
    }
    screen(access, false);
    const bool goes = await_step(access.spot.site, step_of_access(access, EventKind::load));
    Location location(access, EventKind::load);
    Event event(access.as(EventKind::load), access.spot);
    event->blocked = !goes;
    location.describe(event);
    event->forwarded = location.forwarded();
    Bytes bytes{event.result(width, location.content().value), {width, 0}};
    if (required != low_bits(width)) {
        bytes.undefined = event.result(width, location.content().undefined, undefined_result);
    }
    location.require_defined(event, required);
    if (!goes) {
        event.block_for_good();
    }
    location.synchronise(event, access.order, {.reads = !location.forwarded()});
    event.complete();
    return bytes;
}

void store(const Access& access, const Bytes& bytes) {
    const bool buffered = machine->buffering(access.as(EventKind::store)) == Buffering::buffered;
    bool goes = true;
    if (machine->tracing) {
        screen(access, true);
        goes = await_step(access.spot.site, step_of_access(access, EventKind::store));
    }
    Location location(access, EventKind::store);
    Event event(access.as(EventKind::store), access.spot);
    location.describe(event);
    event.set(event->operation.value, bytes.value);
    event.set(event->operation.undefined, bytes.undefined);
    if (!goes) {
        event.block_for_good();
    }
    event->wrote = true;
    event->written = bytes.value.bits;
    // What a buffered release publishes includes the store itself.
    const Content content{bytes.value.bits, bytes.undefined.bits};
    location.synchronise(event, access.order, {.writes = true, .buffered = buffered}, content);
    location.write(event, content, buffered);
    event.complete();
}

Value update(const Access& access, const Update& how) {
    NextStep step = step_of_access(access, how.kind);
    if (how.can_go) {
        step.can_go = [&access, &how, cell = &machine->hidden_cells[access.address.address()]] {
            return how.can_go(cell->value) || has_lost_host(access, how);
        };
    }
    screen(access, true);
    const bool goes = await_step(access.spot.site, std::move(step));
    Location location(access, how.kind);
    Event event(access.as(how.kind), access.spot);
    event->blocked = !goes;
    location.describe(event);
    const Value old = event.result(access.width(), location.content().value);
    location.require_defined(event, how.required & low_bits(access.width()));
    const Change change = how.change(old);
    event->operation.failure_order = how.failure_order;
    event->operation.barrier_count = how.barrier_count;
    event->operation.hosted = how.host != nullptr;
    event.set(event->operation.value, change.value);
    event.set(event->operation.condition, change.condition);
    event.set(event->operation.enabled, change.enabled);
    if (!goes) {
        event.block_for_good();
    }
    const bool writes = change.condition.bits != 0;
    if (has_lost_host(access, how) && (writes || change.enabled.bits == 0)) {
        fail_with_event(
            ViolationKind::use_after_free, access.spot.site,
            how.host->alive()
                ? "a thread still waits on an object whose page is unmapped or protected"
                : "a thread still waits on an object whose lifetime has ended",
            access.address.address());
    }
    if (writes) {
        location.write(event, {change.value.bits}, false);
    }
    location.synchronise(event, writes ? access.order : how.failure_order,
                         {.reads = true, .writes = writes}, {change.value.bits});
    event.complete();
    return old;
}

bool still_holds(const Thread& thread, const Observation& observation) {
    switch (observation.space) {
        case Space::hidden:
            return machine->hidden_cells[observation.address].value == observation.value;
        case Space::mutex:
            return Bits{looks_locked(thread, observation.address)} == observation.value;
        case Space::taken_mutex:
            // Waiting for it makes a difference only if that may be for good.
            return !machine->locked[observation.address] || machine->scheduler.has_active_mover();
        case Space::memory: break;
    }
    const Object& object = *machine->objects.near(observation.address);
    if (!object.alive() || !object.allows(observation.address, observation.size, false)) {
        return false;
    }
    Content content = object.read(observation.address, observation.size);
    forward_stores(thread, observation.address, observation.size, content);
    return content.value == observation.value;
}

}  // namespace plait::runtime
