#include "drivers/findings/operand_routes.hpp"

#include <algorithm>

namespace plait::drivers {
namespace {

using frontend::Route;
using runtime::EventKind;

/// A trace has no arguments. A library call works on its first pointer, except that a wait takes
/// its mutex second.
const Route* library_operand(const frontend::Site& call, const runtime::EventRecord& event) {
    const std::vector<Route>& arguments = call.operands->arguments;
    const EventKind kind = event.operation.kind;
    if (kind == EventKind::lock || kind == EventKind::try_lock || kind == EventKind::unlock) {
        const std::size_t position = call.text.ends_with("wait") ? 1 : 0;
        return position < arguments.size() ? &arguments[position] : nullptr;
    }
    if (!event.operation.hidden) {
        return nullptr;
    }
    const auto first = std::ranges::find_if(
        arguments, [](const Route& argument) { return !argument.pointers.empty(); });
    return first != arguments.end() ? &*first : nullptr;
}

}  // namespace

runtime::Address subject_of(const runtime::EventRecord& event) {
    // The key of a hidden cell is some byte of its object's first word, which a futex has 4 of.
    constexpr runtime::Address last_futex_key = 5;
    const runtime::Address word = event.address % 8 > last_futex_key ? 8 : 4;
    return event.operation.hidden ? event.address - event.address % word : event.address;
}

std::vector<const Route*> routes_to(const SourceMap& sites, const runtime::EventRecord& event,
                                    std::span<const runtime::SiteId> chain) {
    std::vector<const Route*> routes;
    if (chain.empty() || sites[chain.front()].operands == nullptr) {
        return routes;
    }
    const frontend::Site& site = sites[chain.front()];
    const Route* route = nullptr;
    if (chain.front() != event.site) {
        route = library_operand(site, event);
    } else if (site.kind == frontend::SiteKind::access && site.operands->memory &&
               event.ordinal == 0) {
        route = &*site.operands->memory;
    }
    for (std::size_t level = 1; route != nullptr; ++level) {
        routes.push_back(route);
        const frontend::Operands* call = level < chain.size() && sites.is_users(chain[level])
                                             ? sites[chain[level]].operands.get()
                                             : nullptr;
        const bool is_handed_down = route->start == Route::Start::parameter && call != nullptr &&
                                    route->parameter < call->arguments.size();
        route = is_handed_down ? &call->arguments[route->parameter] : nullptr;
    }
    return routes;
}

}  // namespace plait::drivers
