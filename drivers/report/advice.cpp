#include "drivers/report/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "drivers/findings/source_map.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

/// The option helps only if it makes both accesses atomic.
bool races_on_volatile(const runtime::Trace& trace, const SourceMap& sites) {
    unsigned plain_volatiles = 0;
    for (const runtime::Remark& remark : trace.remarks) {
        if ((remark.role != runtime::Role::culprit && remark.role != runtime::Role::rival) ||
            remark.event >= trace.events.size() ||
            is_atomic(trace.events[remark.event].operation.order)) {
            continue;
        }
        if (!sites[remark.site].is_volatile) {
            return false;
        }
        ++plain_volatiles;
    }
    return plain_volatiles > 0;
}

/// One line for each reason, at its first place.
void list_other_refusals(const frontend::SiteTable& refusals, Report& report) {
    constexpr std::size_t most_listed = 50;
    std::map<std::string, std::map<frontend::SourceLine, const frontend::Site*>> places;
    for (const frontend::Site& site : refusals) {
        if (!report.reason.ends_with(site.text)) {
            places[site.text].insert({{site.file, site.line}, &site});
        }
    }
    std::multimap<frontend::SourceLine, std::pair<const frontend::Site*, std::size_t>> firsts;
    for (const auto& [reason, lines] : places) {
        firsts.insert({lines.begin()->first, {lines.begin()->second, lines.size() - 1}});
    }
    if (firsts.empty()) {
        return;
    }
    report.reason += "\n  A run may also get to these, which would be refused too:";
    for (const auto& [site, more] : firsts | std::views::values | std::views::take(most_listed)) {
        const Location location{site->file, site->line, site->column, site->function};
        report.locations.push_back(location);
        report.reason +=
            fmt::format("\n  {}{}: {}", location.text(),
                        more > 0 ? " and " + counted(more, "more line") : "", site->text);
    }
    if (firsts.size() > most_listed) {
        report.reason += fmt::format("\n  and {} more", firsts.size() - most_listed);
    }
}

void note_once(const std::string& note, Report& report) {
    if (std::ranges::count(report.notes, note) == 0) {
        report.notes.push_back(note);
    }
}

}  // namespace

void add_advice(const runtime::Trace& trace, const frontend::Program& program, Report& report) {
    const runtime::Outcome& outcome = trace.outcome;
    if (outcome.ending == runtime::Ending::refusal) {
        list_other_refusals(program.refusals, report);
    }
    if (outcome.ending != runtime::Ending::violation) {
        return;
    }
    if (outcome.violation == runtime::ViolationKind::data_race &&
        races_on_volatile(trace, SourceMap(program.sites))) {
        note_once(
            "the race is on a volatile object; if the code uses volatile in place of atomics, "
            "check it with --volatile acquire-release, or with --volatile relaxed if it has fences",
            report);
    } else if (outcome.violation == runtime::ViolationKind::uninitialized_read) {
        note_once(
            "if the code only copies the unset value, and nothing depends on it, go past this "
            "with --ignore uninitialized-read",
            report);
    }
}

}  // namespace plait::drivers
