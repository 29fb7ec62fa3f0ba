#include "drivers/report/omissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <span>

#include "drivers/findings/source_map.hpp"
#include "drivers/report/ignored_kinds.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {

using runtime::ViolationKind;

namespace {

/// Each line once, in the order of the files.
template <class Sites>
std::vector<Location> distinct_lines(Sites&& sites) {
    std::map<frontend::SourceLine, Location> lines;
    for (const frontend::Site& site : sites) {
        lines.insert({{site.file, site.line}, {site.file, site.line, site.column, site.function}});
    }
    const auto locations = std::views::values(lines);
    return {locations.begin(), locations.end()};
}

Omission omission_of_assertions(const std::vector<frontend::SourceLine>& removed_assertions) {
    Omission omission{"removed-assertions",
                      {ViolationKind::assertion},
                      fmt::format("Not checked: {} that NDEBUG removed; add -UNDEBUG.",
                                  counted(removed_assertions.size(), "assertion"))};
    for (const auto& [file, line] : removed_assertions) {
        omission.locations.push_back({file, line, 0, ""});
    }
    return omission;
}

Omission omission_of_volatiles(const frontend::SiteTable& sites, frontend::VolatileAccess access) {
    return {"volatile-as-atomic",
            {ViolationKind::data_race},
            fmt::format("Volatile accesses were taken as {} atomics (--volatile), which C does not "
                        "promise. Other data races were checked.",
                        name_of(access)),
            distinct_lines(std::views::filter(sites, &frontend::Site::is_volatile))};
}

/// `sentence` takes the names of the tolerances of this kind, if any of them has a place.
void add_tolerances(const frontend::Program& program, frontend::Tolerance::Kind kind,
                    std::string_view cause, fmt::format_string<std::string> sentence,
                    std::vector<Omission>& omissions) {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> names;
    frontend::SiteTable places;
    for (const frontend::Tolerance& tolerance : program.tolerances) {
        if (tolerance.kind == kind && !tolerance.places.empty()) {
            places.insert(places.end(), tolerance.places.begin(), tolerance.places.end());
            if (std::ranges::count(names, tolerance.name) == 0) {
                names.push_back(tolerance.name);
            }
        }
    }
    if (const std::size_t count = names.size(); count > most_named) {
        names.resize(most_named);
        names.push_back(fmt::format("and {} more", count - most_named));
    }
    if (!names.empty()) {
        omissions.push_back({cause,
                             {ViolationKind::data_race},
                             fmt::format(sentence, fmt::to_string(fmt::join(names, ", "))),
                             distinct_lines(places)});
    }
}

}  // namespace

std::string Omission::sentence() const {
    constexpr std::size_t most_shown = 3;
    std::vector<std::string> shown;
    for (const Location& location :
         std::span(locations).first(std::min(locations.size(), most_shown))) {
        shown.push_back(location.text());
    }
    if (locations.size() > most_shown) {
        shown.push_back(fmt::format("and {} more", locations.size() - most_shown));
    }
    return shown.empty() ? text : fmt::format("{} See {}.", text, fmt::join(shown, ", "));
}

std::vector<Omission> omissions_of(const runtime::Settings& settings) {
    std::vector<Omission> omissions;
    for (const auto& [kind, is_checked, text] : ignorable_kinds) {
        if (!(settings.*is_checked)) {
            omissions.push_back({"ignored-kind", {kind}, std::string(text)});
        }
    }
    return omissions;
}

std::vector<Omission> omissions_of(const frontend::Program& program,
                                   const frontend::Leniency& leniency) {
    std::vector<Omission> omissions;
    if (!program.removed_assertions.empty()) {
        omissions.push_back(omission_of_assertions(program.removed_assertions));
    }
    if (leniency.volatile_access != frontend::VolatileAccess::plain &&
        std::ranges::any_of(program.sites, &frontend::Site::is_volatile)) {
        omissions.push_back(omission_of_volatiles(program.sites, leniency.volatile_access));
    }
    using Kind = frontend::Tolerance::Kind;
    add_tolerances(
        program, Kind::suppression, "suppressed-races",
        "Races that match a suppression were tolerated: {}. Other data races were checked.",
        omissions);
    add_tolerances(program, Kind::attribute, "unsanitized-functions",
                   "Races were tolerated in the functions that an attribute hides from "
                   "ThreadSanitizer: {}. Other data races were checked.",
                   omissions);
    add_tolerances(program, Kind::annotation, "annotations",
                   "ThreadSanitizer's annotations were trusted, and may hide races: {}. Other data "
                   "races were checked.",
                   omissions);
    return omissions;
}

Omission omission_of(const std::vector<EarlyExit>& exits, const frontend::SiteTable& site_table) {
    const SourceMap sites(site_table);
    Omission omission{"unjoined-threads",
                      {ViolationKind::deadlock, ViolationKind::livelock},
                      "The program may exit before all its threads are joined. Deadlocks and "
                      "livelocks were checked only where they keep it from exiting."};
    std::set<std::string> seen;
    const auto add = [&](const CallChain& chain) {
        const Location location = sites.location(sites.users_site(chain));
        if (location.known() && seen.insert(location.text()).second) {
            omission.locations.push_back(location);
        }
    };
    for (const EarlyExit& early : exits) {
        add(early.exit);
        std::ranges::for_each(early.creations, add);
    }
    return omission;
}

std::vector<Omission> omissions_of_leaks(const Exploration& exploration,
                                         const frontend::SiteTable& site_table) {
    std::vector<Omission> omissions;
    if (!exploration.early_exits.empty()) {
        omissions.push_back({"leaks-beside-threads",
                             {ViolationKind::leak},
                             "Leaks were checked only in runs in which all other threads end "
                             "before the program does."});
    }
    const SourceMap sites(site_table);
    frontend::SiteTable calls;
    for (const CallChain& chain : exploration.partial_audits) {
        if (const runtime::SiteId call = sites.users_site(chain); call != 0) {
            calls.push_back(sites[call]);
        }
    }
    if (!calls.empty()) {
        omissions.push_back(
            {"leaks-at-exit",
             {ViolationKind::leak},
             "Not checked: whether a thread that calls exit has lost blocks that it "
             "made itself; return from main instead.",
             distinct_lines(calls)});
    }
    return omissions;
}

Omission omission_of_weak_orders(const frontend::SiteTable& accesses) {
    return {"weak-orders",
            {},
            "Not checked: what orders weaker than seq_cst let Arm or a compiler do; use --model "
            "rc11.",
            distinct_lines(accesses)};
}

std::string covered_despite(const std::vector<Omission>& omissions) {
    std::set<ViolationKind> omitted;
    for (const Omission& omission : omissions) {
        omitted.insert(omission.kinds.begin(), omission.kinds.end());
    }
    const std::vector<std::pair<std::string_view, std::vector<ViolationKind>>> groups{
        {"assertions", {ViolationKind::assertion}},
        {"data races", {ViolationKind::data_race}},
        {"deadlocks", {ViolationKind::deadlock}},
        {"livelocks", {ViolationKind::livelock}},
        {"memory errors",
         {ViolationKind::use_after_free, ViolationKind::double_free, ViolationKind::invalid_access,
          ViolationKind::uninitialized_read}}};
    std::vector<std::string_view> covered;
    for (const auto& [name, kinds] : groups) {
        if (std::ranges::find_first_of(kinds, omitted) == kinds.end()) {
            covered.push_back(name);
        }
    }
    if (covered.size() < 2) {
        return std::string(covered.empty() ? "the other kinds of violation" : covered.front());
    }
    return fmt::format("{} and {}", fmt::join(covered.begin(), covered.end() - 1, ", "),
                       covered.back());
}

}  // namespace plait::drivers
