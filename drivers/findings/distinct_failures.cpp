#include "drivers/findings/distinct_failures.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "drivers/findings/source_map.hpp"

namespace plait::drivers {

std::vector<const Failure*> distinct_failures(const std::vector<Failure>& failures,
                                              const frontend::SiteTable& site_table) {
    using Lines = std::set<std::string>;
    const SourceMap sites(site_table);
    const auto lines_of = [&](const Failure& failure) {
        Lines lines;
        for (const CallChain& chain : failure.call_chains) {
            lines.insert(sites.location(sites.users_site(chain)).text());
        }
        return lines;
    };
    Lines late_uses;
    for (const Failure& failure : failures) {
        if (failure.kind == runtime::ViolationKind::use_after_free) {
            late_uses.merge(lines_of(failure));
        }
    }
    const auto is_late_use = [&](const std::string& line) { return late_uses.contains(line); };

    std::vector<const Failure*> distinct;
    std::map<std::pair<runtime::ViolationKind, Lines>, std::size_t> positions;
    for (const Failure& failure : failures) {
        const Lines lines = lines_of(failure);
        if (const auto known = positions.find({failure.kind, lines}); known != positions.end()) {
            const Failure*& listed = distinct[known->second];
            if (failure.schedule.settings.ends_at_violation <
                listed->schedule.settings.ends_at_violation) {
                listed = &failure;
            }
            continue;
        }
        if (!failure.provisional || std::ranges::none_of(lines, is_late_use)) {
            positions[{failure.kind, lines}] = distinct.size();
            distinct.push_back(&failure);
        }
    }

    // Two deadlocks that happen in one run are no third.
    std::multimap<std::size_t, const Failure*> by_size;
    for (const Failure* failure : distinct) {
        if (is_stuck(failure->kind)) {
            by_size.emplace(lines_of(*failure).size(), failure);
        }
    }
    Lines waits;
    for (const auto& [size, failure] : by_size) {
        const std::size_t known = waits.size();
        waits.merge(lines_of(*failure));
        if (waits.size() == known) {
            std::erase(distinct, failure);
        }
    }
    return distinct;
}

}  // namespace plait::drivers
