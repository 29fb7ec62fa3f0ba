#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/explore/exploration.hpp"
#include "drivers/findings/location.hpp"
#include "frontend/instrument.hpp"

namespace plait::drivers {

/// Something that a `verified` does not vouch for.
struct Omission {
    /// As the JSON report names it.
    std::string_view cause;
    /// The kinds of violation that may have gone unseen.
    std::vector<runtime::ViolationKind> kinds;
    std::string text;
    std::vector<Location> locations = {};

    /// The text, and the first few locations.
    std::string sentence() const;
};

/// The kinds that are ignored.
std::vector<Omission> omissions_of(const runtime::Settings& settings);
/// Those that hold however the search goes.
std::vector<Omission> omissions_of(const frontend::Program& program,
                                   const frontend::Leniency& leniency);
/// The list may not be empty.
Omission omission_of(const std::vector<EarlyExit>& exits, const frontend::SiteTable& sites);
/// Where a search for leaks was left out, or could not be whole.
std::vector<Omission> omissions_of_leaks(const Exploration& exploration,
                                         const frontend::SiteTable& sites);

/// `accesses` have orders that the model took as stronger.
Omission omission_of_weak_orders(const frontend::SiteTable& accesses);

/// What is left of "assertions, data races, deadlocks, livelocks and memory errors".
std::string covered_despite(const std::vector<Omission>& omissions);

}  // namespace plait::drivers
