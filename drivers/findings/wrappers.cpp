#include "drivers/findings/wrappers.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace plait::drivers {
namespace {

using frontend::Route;
using frontend::SiteKind;
using runtime::EventKind;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::SiteId;

/// The same for the sites of one operation, in each file that includes it.
using SourceOperation = std::tuple<unsigned, unsigned, std::string_view>;

SourceOperation operation_at(const frontend::Site& site) {
    return {site.line, site.column, site.text};
}

std::span<const Route> routes_of(const frontend::Site& site) {
    if (site.operands == nullptr) {
        return {};
    }
    if (site.kind == SiteKind::access && site.operands->memory) {
        return {&*site.operands->memory, 1};
    }
    return site.kind == SiteKind::call ? site.operands->arguments : std::span<const Route>{};
}

bool starts_at_parameter(const Route& route) {
    return route.start == Route::Start::parameter;
}

/// Whether the event is more than a fence, or work on the thread's own variables.
bool is_deed(const TraceNames& names, const EventRecord& event) {
    const EventKind kind = event.operation.kind;
    if (!is_step(kind) || kind == EventKind::fence || kind == EventKind::commit) {
        return false;
    }
    const bool is_plain = kind == EventKind::load || kind == EventKind::store
                              ? !is_atomic(event.operation.order)
                              : event.operation.local;
    const runtime::ObjectRecord* object = is_plain ? names.object_at(event.address) : nullptr;
    return object == nullptr || object->kind == ObjectKind::global ||
           object->kind == ObjectKind::heap ||
           (object->kind != ObjectKind::constant && object->owner != event.thread);
}

}  // namespace

Wrappers::Wrappers(const TraceNames& names) : names_(names), sites_(names.sites()) {
    read_source();
    read_run();
}

void Wrappers::read_source() {
    struct Body {
        std::set<SourceOperation> operations;
        std::set<SourceOperation> on_parameters;
        bool picks_members = false;
        bool strays = false;
    };
    std::map<std::pair<std::string_view, std::string_view>, Body> bodies;
    for (SiteId id = 1; id < sites_.size(); ++id) {
        const frontend::Site& site = sites_[id];
        for (const Route& route : routes_of(site)) {
            Body& body = bodies[key_of(site)];
            body.operations.insert(operation_at(site));
            body.strays |= site.kind == SiteKind::access && route.start == Route::Start::elsewhere;
            if (starts_at_parameter(route) && !route.pointers.empty()) {
                body.on_parameters.insert(operation_at(site));
                body.picks_members |= !route.member.empty();
            }
        }
    }
    for (const auto& [key, body] : bodies) {
        functions_[key] = {!body.strays && (!body.picks_members || body.on_parameters.size() == 1),
                           body.operations.size()};
    }
}

void Wrappers::read_run() {
    const runtime::Trace& trace = names_.trace();
    // For each call, where it was when it first did something.
    std::unordered_map<runtime::TraceContext, SiteId> first_sites;
    for (const EventRecord& event : trace.events) {
        if (!is_deed(names_, event)) {
            continue;
        }
        SiteId site = event.site;
        for (auto context = event.context; context != 0; context = trace.contexts[context].parent) {
            if (trace.contexts[context].kind != runtime::ContextKind::call) {
                continue;
            }
            const auto [first, is_new] = first_sites.try_emplace(context, site);
            if (!is_new) {
                if (operation_at(sites_[first->second]) != operation_at(sites_[site])) {
                    functions_[key_of(sites_[site])].is_wrapper = false;
                }
                break;
            }
            site = trace.contexts[context].site;
        }
    }
}

bool Wrappers::is_wrapped(SiteId site, SiteId call, const EventRecord* event) const {
    const frontend::Site& inner = sites_[site];
    if (inner.in_system_header) {
        return true;
    }
    const auto found = functions_.find(key_of(inner));
    const Function function = found != functions_.end() ? found->second : Function{};
    if (!function.is_wrapper || sites_[call].text != inner.function) {
        return false;
    }
    if (std::ranges::any_of(routes_of(inner), starts_at_parameter)) {
        return true;
    }
    // A fence has no operand, and a function that only takes one fixed lock is a name for that.
    const EventKind kind = event != nullptr ? event->operation.kind : EventKind::start;
    return kind == EventKind::fence ||
           (function.operations == 1 &&
            (kind == EventKind::lock || kind == EventKind::try_lock || kind == EventKind::unlock));
}

StackedNote Wrappers::note(std::span<const SiteId> chain, const EventRecord* event,
                           std::string text) const {
    std::vector<SiteId> own(chain.begin(), chain.end());
    std::erase_if(own, [&](SiteId site) { return !sites_.is_users(site); });
    StackedNote result{sites_.location(sites_.users_site(own)), std::move(text)};
    for (const SiteId site : own) {
        result.stack.push_back(sites_.location(site));
    }
    while (result.wrapped + 1 < own.size() &&
           is_wrapped(own[result.wrapped], own[result.wrapped + 1], event)) {
        ++result.wrapped;
    }
    return result;
}

StackedNote Wrappers::note(const EventRecord& event, std::string text) const {
    return note(names_.nearest_calls(event.context, event.site), &event, std::move(text));
}

StackedNote Wrappers::note(const runtime::ObjectRecord& object, std::string text) const {
    StackedNote result = note(object.made, nullptr, std::move(text));
    if (object.kind != ObjectKind::heap) {
        return {result.location, result.text};
    }
    result.wrapped =
        std::count_if(object.made.begin(), std::ranges::find(object.made, receiver_of(object)),
                      [&](SiteId site) { return sites_.is_users(site); });
    return result;
}

SiteId Wrappers::receiver_of(const runtime::ObjectRecord& block) const {
    SiteId receiver = 0;
    for (const SiteId id : block.made) {
        if (!sites_.is_users(id)) {
            continue;
        }
        receiver = id;
        const frontend::Operands* call = sites_[id].operands.get();
        const bool passes_on = call != nullptr && call->is_returned && call->pointee == nullptr;
        if (!passes_on && !sites_[id].in_system_header) {
            break;
        }
    }
    return receiver;
}

}  // namespace plait::drivers
