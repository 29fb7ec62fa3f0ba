#include "runtime/native/tolerances.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/native/ending.hpp"
#include "runtime/native/events.hpp"

#pragma weak __plait_tolerated_sites

namespace plait::runtime {

bool Tolerances::exist() {
    return static_cast<const plait_tolerated_site*>(__plait_tolerated_sites) != nullptr;
}

Tolerances::Tolerances() {
    for (const auto* entry = __plait_tolerated_sites; exist() && entry->site != 0; ++entry) {
        sites_.resize(std::max<std::size_t>(sites_.size(), entry->site + 1));
        sites_[entry->site] = static_cast<std::uint8_t>(entry->flags);
    }
}

void Tolerances::describe(Operation<TraceTerm>& operation, const Thread& thread,
                          SiteId site) const {
    if (!exist()) {
        return;
    }
    const auto depth = ignoring_.find(thread.id);
    operation.ignoring = depth != ignoring_.end() ? depth->second : 0;
    operation.tolerated =
        operation.ignoring != 0 || has(site, PLAIT_TOLERATE_ACCESS) ||
        std::ranges::any_of(thread.frames, [this](const Frame& frame) {
            return frame.kind == ContextKind::call && has(frame.site, PLAIT_TOLERATE_CALLEES);
        });
}

bool Tolerances::cover(const ByteRange& access) {
    if (!exist()) {
        return false;
    }
    const ObjectRecord& object = machine->objects.near(access.address)->record;
    if (has(object.made[0], PLAIT_TOLERATE_VARIABLE)) {
        add({object.address, object.size});
    }
    const auto found = ranges_.find(object.address);
    if (found == ranges_.end()) {
        return false;
    }
    // Those of the set-up enter the trace only now.
    std::ranges::for_each(found->second, trace);
    return std::ranges::any_of(found->second,
                               [&](const Entry& entry) { return entry.range.tolerates(access); });
}

void Tolerances::add(const ByteRange& range) {
    const Object* object = machine->objects.near(range.address);
    if (object == nullptr || !object->covers(range.address, 1)) {
        return;
    }
    const ObjectRecord& record = object->record;
    const ByteRange within{range.address,
                           std::min(range.size, record.address + record.size - range.address)};
    std::vector<Entry>& entries = ranges_[record.address];
    if (std::ranges::count(entries, within, &Entry::range) == 0) {
        trace(entries.emplace_back(Entry{within}));
    }
}

void Tolerances::trace(Entry& entry) {
    if (machine->tracing && !std::exchange(entry.is_traced, true)) {
        machine->recorder.append(machine->recorder.area().tolerated, entry.range);
    }
}

extern "C" {

plait_value __plait_native_tolerate_bytes(plait_site site, unsigned, const plait_value* arguments) {
    with_constant(site, as_address(arguments[0]), [&](Address address) {
        return with_constant(site, as_address(arguments[1]), [address](std::uint64_t size) {
            machine->tolerances.add({address, size});
            return Value();
        });
    });
    return {};
}

plait_value __plait_native_tolerate_accesses(plait_site site, unsigned,
                                             const plait_value* arguments) {
    std::uint8_t& depth = machine->tolerances.ignoring(current_thread().id);
    const bool begins = arguments[0].bits != 0;
    if (depth == (begins ? std::numeric_limits<std::uint8_t>::max() : 0)) {
        refuse(site,
               "the annotations that begin and end ignoring accesses do not pair up; end "
               "each one that is begun, and no other");
    }
    depth += begins ? 1 : -1;
    return {};
}

}  // extern "C"

}  // namespace plait::runtime
