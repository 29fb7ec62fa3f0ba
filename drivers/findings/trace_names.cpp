#include "drivers/findings/trace_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace plait::drivers {
namespace {

using runtime::Address;
using runtime::ContextKind;
using runtime::ObjectRecord;
using runtime::SiteId;

Address address_of(const ObjectRecord* object) {
    return object->address;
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
}

void TraceNames::note_thread(runtime::ThreadId thread, runtime::TraceContext context, SiteId site) {
    thread_functions_.resize(std::max<std::size_t>(thread_functions_.size(), thread + 1));
    // The threads of a test of linearizability have no function of the user's.
    if (thread != 0 && thread_functions_[thread].empty() && trace_.calls.empty()) {
        std::vector<SiteId> outermost_first = chain(context, site);
        std::ranges::reverse(outermost_first);
        thread_functions_[thread] = sites_[sites_.users_site(outermost_first)].function;
    }
}

Origin TraceNames::origin(runtime::TraceContext context, SiteId site) const {
    if (sites_.is_users(site)) {
        return {site, 0, sites_[site].inlined_call};
    }
    for (; context != 0; context = trace_.contexts[context].parent) {
        const runtime::ContextRecord& level = trace_.contexts[context];
        if (level.kind == ContextKind::thread) {
            break;
        }
        if (level.kind == ContextKind::call && sites_.is_users(level.site)) {
            return {level.site, context, sites_[level.site].text};
        }
    }
    return {};
}

std::vector<SiteId> TraceNames::chain(runtime::TraceContext context, SiteId site) const {
    return call_chain(trace_.contexts, context, site);
}

std::vector<SiteId> TraceNames::nearest_calls(runtime::TraceContext context, SiteId site) const {
    constexpr std::size_t longest = 64;
    std::vector<SiteId> calls{site};
    for (; context != 0 && calls.size() < longest; context = trace_.contexts[context].parent) {
        if (trace_.contexts[context].kind == ContextKind::call) {
            calls.push_back(trace_.contexts[context].site);
        }
    }
    return calls;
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

}  // namespace plait::drivers
