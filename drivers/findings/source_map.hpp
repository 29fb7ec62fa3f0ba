#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "drivers/findings/location.hpp"
#include "frontend/site.hpp"
#include "runtime/bits.hpp"
#include "runtime/protocol/schedule.hpp"

namespace plait::drivers {

/// Looks up sites, and tells the user's from those in library models.
class SourceMap {
public:
    explicit SourceMap(const frontend::SiteTable& sites) : sites_(sites) {}

    /// A site with no file if there is none with that id.
    const frontend::Site& operator[](runtime::SiteId id) const;
    std::size_t size() const { return sites_.size(); }
    bool is_users(runtime::SiteId id) const;
    Location location(runtime::SiteId id) const;

    /// The innermost of the user's sites in a chain of calls, or 0.
    runtime::SiteId users_site(std::span<const runtime::SiteId> chain) const;

    /// The first of the user's sites that lies in a function, or 0.
    runtime::SiteId first_users_site() const;

    /// The name of the function that has this address; empty if none has.
    std::string function_at(runtime::Address address) const;

private:
    const frontend::SiteTable& sites_;
};

}  // namespace plait::drivers
