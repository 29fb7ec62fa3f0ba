#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/site.hpp"
#include "runtime/protocol/schedule.hpp"

namespace plait::drivers {

/// Names a loop in a way that outlasts its site's number, which any change to the program or to
/// plait may shift.
struct LoopName {
    std::string function;
    /// Among the loops of all functions of that name, from 0.
    std::uint32_t number = 0;

    bool operator==(const LoopName&) const = default;
};

std::vector<LoopName> names_of_loops(const std::vector<runtime::SiteId>& loops,
                                     const frontend::SiteTable& sites);
/// Leaves out those that the program does not have.
std::vector<runtime::SiteId> loops_named(const std::vector<LoopName>& names,
                                         const frontend::SiteTable& sites);

}  // namespace plait::drivers
