#include "drivers/schedules/loop_names.hpp"

#include <algorithm>
#include <map>

namespace plait::drivers {
namespace {

std::map<runtime::SiteId, LoopName> name_all_loops(const frontend::SiteTable& sites) {
    std::map<runtime::SiteId, LoopName> names;
    std::map<std::string, std::uint32_t> counts;
    for (runtime::SiteId site = 1; site < sites.size(); ++site) {
        if (sites[site].kind == frontend::SiteKind::loop) {
            names[site] = {sites[site].function, counts[sites[site].function]++};
        }
    }
    return names;
}

}  // namespace

std::vector<LoopName> names_of_loops(const std::vector<runtime::SiteId>& loops,
                                     const frontend::SiteTable& sites) {
    std::vector<LoopName> names;
    for (const auto& [site, name] : name_all_loops(sites)) {
        if (std::ranges::count(loops, site) > 0) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<runtime::SiteId> loops_named(const std::vector<LoopName>& names,
                                         const frontend::SiteTable& sites) {
    std::vector<runtime::SiteId> loops;
    for (const auto& [site, name] : name_all_loops(sites)) {
        if (std::ranges::count(names, name) > 0) {
            loops.push_back(site);
        }
    }
    return loops;
}

}  // namespace plait::drivers
