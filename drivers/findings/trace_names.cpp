#include "drivers/findings/trace_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace plait::drivers {
namespace {

using runtime::Address;
using runtime::ContextKind;
using runtime::ObjectKind;
using runtime::ObjectRecord;
using runtime::SiteId;

template <class Float>
std::string floating(runtime::Bits bits) {
    Float number{};
    std::memcpy(&number, &bits, sizeof number);
    return fmt::format("{}", number);
}

Address address_of(const ObjectRecord* object) {
    return object->address;
}

/// ".cells[2].next", and "+N" for what is left of the offset.
std::string path_to(const frontend::Shape* shape, std::uint64_t offset, bool smallest) {
    std::string path;
    while (shape != nullptr && (smallest || offset != 0)) {
        const auto member = std::ranges::find_if(shape->members, [&](const auto& candidate) {
            return shape->is_array
                       ? candidate.size != 0
                       : offset >= candidate.offset && offset - candidate.offset < candidate.size;
        });
        if (member == shape->members.end()) {
            break;
        }
        if (shape->is_array) {
            path += fmt::format("[{}]", offset / member->size);
            offset %= member->size;
        } else {
            path += (member->name.empty() ? "" : ".") + member->name;
            offset -= member->offset;
        }
        shape = member->shape.get();
    }
    return offset == 0 ? path : fmt::format("{}+{}", path, offset);
}

}  // namespace

TraceNames::TraceNames(const runtime::Trace& trace, const frontend::SiteTable& sites)
    : trace_(trace), sites_(sites), thread_functions_(1) {
    for (const runtime::EventRecord& event : trace.events) {
        note_thread(event.thread, event.context, event.site);
    }
    for (const runtime::Remark& remark : trace.remarks) {
        note_thread(remark.thread, remark.context, remark.site);
    }
    for (const ObjectRecord& object : trace.objects) {
        objects_.push_back(&object);
    }
    std::ranges::sort(objects_, {}, address_of);
    for (const ObjectRecord* object : objects_) {
        if (object->kind == ObjectKind::heap) {
            heap_blocks_[sites_.users_site(object->made)].push_back(object->address);
        }
    }
}

void TraceNames::note_thread(runtime::ThreadId thread, runtime::TraceContext context, SiteId site) {
    thread_functions_.resize(std::max<std::size_t>(thread_functions_.size(), thread + 1));
    if (thread != 0 && thread_functions_[thread].empty()) {
        std::vector<SiteId> outermost_first = chain(context, site);
        std::ranges::reverse(outermost_first);
        thread_functions_[thread] = sites_[sites_.users_site(outermost_first)].function;
    }
}

Origin TraceNames::origin(runtime::TraceContext context, SiteId site) const {
    if (sites_.is_users(site)) {
        return {site, 0};
    }
    for (; context != 0; context = trace_.contexts[context].parent) {
        const runtime::ContextRecord& level = trace_.contexts[context];
        if (level.kind == ContextKind::thread) {
            break;
        }
        if (level.kind == ContextKind::call && sites_.is_users(level.site)) {
            return {level.site, context};
        }
    }
    return {};
}

std::vector<SiteId> TraceNames::chain(runtime::TraceContext context, SiteId site) const {
    return call_chain(trace_.contexts, context, site);
}

SiteId TraceNames::last_users_site(runtime::ThreadId thread, runtime::TraceEvent before) const {
    for (std::size_t index = std::min<std::size_t>(before, trace_.events.size()); index-- > 0;) {
        const runtime::EventRecord& event = trace_.events[index];
        if (event.operation.kind == runtime::EventKind::create && event.address == thread) {
            thread = event.thread;
        }
        if (const SiteId site = event.thread == thread ? origin(event.context, event.site).site : 0;
            site != 0) {
            return site;
        }
    }
    return sites_.first_users_site();
}

Location TraceNames::location(const runtime::CallStack& place) const {
    return sites_.location(sites_.users_site(place));
}

std::string TraceNames::thread(std::uint64_t id) const {
    if (id == 0) {
        return "main";
    }
    return id < thread_functions_.size() && !thread_functions_[id].empty()
               ? fmt::format("thread {} ({})", id, thread_functions_[id])
               : fmt::format("thread {}", id);
}

std::vector<std::string> TraceNames::threads() const {
    std::vector<std::string> names(thread_functions_.size());
    for (std::size_t id = 0; id < names.size(); ++id) {
        names[id] = thread(id);
    }
    return names;
}

const ObjectRecord* TraceNames::object_at(Address address) const {
    const auto after = std::ranges::upper_bound(objects_, address, {}, address_of);
    if (after == objects_.begin()) {
        return nullptr;
    }
    const ObjectRecord* object = *std::prev(after);
    return address - object->address <= object->size ? object : nullptr;
}

const ObjectRecord* TraceNames::object_near(Address address) const {
    constexpr std::uint64_t farthest = 4096;
    const auto distance = [&](const ObjectRecord* object) {
        return address < object->address
                   ? object->address - address
                   : address - std::min(address, object->address + object->size);
    };
    if (const ObjectRecord* exact = object_at(address)) {
        return exact;
    }
    const auto nearest = std::ranges::min_element(objects_, {}, distance);
    return nearest != objects_.end() && distance(*nearest) < farthest ? *nearest : nullptr;
}

std::string TraceNames::name(const ObjectRecord& object) const {
    const SiteId site = sites_.users_site(object.made);
    const std::string from = site != 0 ? " from " + sites_.location(site).short_text() : "";
    if (object.kind != ObjectKind::heap) {
        const frontend::Site& variable = sites_[object.made.front()];
        const bool named = variable.kind == frontend::SiteKind::object && !variable.text.empty();
        return named ? variable.text : "object" + from;
    }
    const std::vector<Address>& siblings = heap_blocks_.at(site);
    if (siblings.size() == 1) {
        return "heap block" + from;
    }
    const auto index = std::ranges::lower_bound(siblings, object.address) - siblings.begin();
    return fmt::format("heap block {}{}", index + 1, from);
}

std::string TraceNames::part(Address address, bool smallest) const {
    const ObjectRecord* object = object_at(address);
    if (object == nullptr) {
        return fmt::format("{:#x}", address);
    }
    const std::uint64_t offset = address - object->address;
    if (object->kind != ObjectKind::heap) {
        return name(*object) + path_to(sites_[object->made.front()].shape.get(), offset, smallest);
    }
    return offset == 0 ? name(*object) : fmt::format("byte {} of {}", offset, name(*object));
}

std::string TraceNames::pointer(Address address) const {
    if (address == 0) {
        return "NULL";
    }
    if (std::string function = sites_.function_at(address); !function.empty()) {
        return function;
    }
    const ObjectRecord* target = object_at(address);
    return (target != nullptr && target->kind != ObjectKind::heap ? "&" : "") + object(address);
}

std::string TraceNames::value(runtime::Bits bits, unsigned size,
                              frontend::ValueFormat format) const {
    using frontend::ValueFormat;
    if (format == ValueFormat::signed_integer && size != 0) {
        return fmt::format("{}", runtime::as_signed(bits, 8 * size));
    }
    if (format == ValueFormat::pointer && size == sizeof(Address)) {
        return pointer(static_cast<Address>(bits));
    }
    if (format == ValueFormat::floating && size >= sizeof(float)) {
        return size == sizeof(float)    ? floating<float>(bits)
               : size == sizeof(double) ? floating<double>(bits)
                                        : floating<long double>(bits);
    }
    // A large unsigned value is usually several fields in one word.
    return bits >> 32 != 0 ? fmt::format("{:#x}", bits) : fmt::format("{}", bits);
}

}  // namespace plait::drivers
