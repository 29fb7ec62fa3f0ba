#include "drivers/findings/source_map.hpp"

#include <algorithm>

#include "runtime/hooks.h"

namespace plait::drivers {

const frontend::Site& SourceMap::operator[](runtime::SiteId id) const {
    static const frontend::Site none;
    return id != 0 && id < sites_.size() ? sites_[id] : none;
}

bool SourceMap::is_users(runtime::SiteId id) const {
    const frontend::Site& site = (*this)[id];
    return !site.in_library && !site.file.empty();
}

Location SourceMap::location(runtime::SiteId id) const {
    const frontend::Site& site = (*this)[id];
    return {site.file, site.line, site.column, site.function};
}

runtime::SiteId SourceMap::users_site(std::span<const runtime::SiteId> chain) const {
    const auto found =
        std::ranges::find_if(chain, [&](runtime::SiteId id) { return is_users(id); });
    return found == chain.end() ? 0 : *found;
}

runtime::SiteId SourceMap::first_users_site() const {
    for (runtime::SiteId id = 1; id < sites_.size(); ++id) {
        if (is_users(id) && !sites_[id].function.empty()) {
            return id;
        }
    }
    return 0;
}

std::string SourceMap::function_at(runtime::Address address) const {
    auto site = std::ranges::partition_point(sites_, [](const frontend::Site& entry) {
        return entry.kind != frontend::SiteKind::function;
    });
    for (unsigned number = 0; site != sites_.end(); ++site, ++number) {
        if (address == PLAIT_FUNCTION_ADDRESS(number)) {
            return site->text;
        }
    }
    return {};
}

}  // namespace plait::drivers
